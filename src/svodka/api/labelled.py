"""The verbs that work on the user's own labels."""

import importlib
from collections.abc import Callable
from typing import Any, Literal

from svodka.api.options import Inputs
from svodka.errors import check_choice

_EVALUATORS = {
    "stories": "story_scores.evaluate_stories",
    "order": "ordering.evaluate_order",
    "rubrics": "rubrics.evaluate_rubrics",
    "pages": "page_labels.evaluate_pages",
}
_TRAINERS = {"stories": "stories.train_stories", "pages": "page_labels.train_pages"}


def evaluate(
    what: Literal["stories", "order", "rubrics", "pages"], inputs: Inputs, **options: Any
) -> Any:
    """Score a stage against labels; the options are those of `svodka evaluate WHAT`."""
    return _function(_EVALUATORS, what)(inputs, **options)


def train(what: Literal["stories", "pages"], inputs: Inputs, output: Any, **options: Any) -> Any:
    """Write a model file for `model=`; the options are those of `svodka train WHAT`."""
    return _function(_TRAINERS, what)(inputs, output, **options)


def _function(table: dict[str, str], what: str) -> Callable[..., Any]:
    check_choice("the first argument", what, table)
    module, name = table[what].split(".")
    return getattr(importlib.import_module(f"svodka.api.{module}"), name)
