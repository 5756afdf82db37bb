"""The verbs `evaluate` and `train`, which work on the user's own labels."""

import importlib
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, overload

from svodka.errors import check_choice
from svodka.options import Inputs, check_options, option_names
from svodka.results import Rows

if TYPE_CHECKING:
    from svodka.evaluation import order, pages, rubrics, stories, storylines
    from svodka.pages.scoring import PageScores

File = str | PathLike[str]


@overload
def evaluate(
    what: Literal["stories"], inputs: Inputs, *, pairs: Inputs, **options: Any
) -> "Rows[stories.PairScores]": ...
@overload
def evaluate(
    what: Literal["stories", "storylines"], inputs: Inputs, **options: Any
) -> "Rows[stories.StoryScores]": ...
@overload
def evaluate(
    what: Literal["order"], inputs: Inputs, **options: Any
) -> "Rows[order.OrderScores]": ...
@overload
def evaluate(
    what: Literal["rubrics"], inputs: Inputs, **options: Any
) -> "Rows[rubrics.RubricScore]": ...
@overload
def evaluate(what: Literal["pages"], inputs: Inputs, **options: Any) -> "Rows[PageScores]": ...
def evaluate(
    what: Literal["stories", "storylines", "order", "rubrics", "pages"],
    inputs: Inputs,
    **options: Any,
) -> Rows[Any]:
    """Score a stage against the labels of the input.

    Args:
        what: the stage.
        inputs: labelled articles, or saved pages for "pages".
        **options: `timezone`, `columns`, `strict`, `jobs` and `progress`, and the stage's own.
            "stories", "storylines" and "rubrics": `label`, the column of the labels;
                `predicted`, a column with another tool's result, to score in place of Svodka's.
            "stories": `method`, `granularity` and `model`, as for `stories`; `pairs`, a table
                with the columns a, b and same, in place of the articles' `story` column.
            "storylines": `storyline_model` too; the labels are in a `storyline` column.
            "order": `method` (one or a list), `similarity` and `vectors`, as for `order`;
                `label`, the column of the labels.
            "rubrics": `rubrics`, `examples` and `language`, as for `classify`.
            "pages": `labels`, a table with the columns id and kind, in place of folders named
                article and navigation; `model`; `folds`, to train on the other sites first;
                `plot`, an .svg file to draw.

    Returns:
        Rows of scores.
    """
    check_choice("what", what, ("stories", "storylines", "order", "rubrics", "pages"))
    return _function("evaluate", what, options)(inputs, **options)


@overload
def train(
    what: Literal["stories"], inputs: Inputs, output: File, **options: Any
) -> "Rows[stories.Training]": ...
@overload
def train(
    what: Literal["storylines"], inputs: Inputs, output: File, **options: Any
) -> "Rows[storylines.Training]": ...
@overload
def train(
    what: Literal["rubrics"], inputs: Inputs, output: File, **options: Any
) -> "Rows[rubrics.Training]": ...
@overload
def train(
    what: Literal["pages"], inputs: Inputs, output: File, **options: Any
) -> "Rows[pages.RankedPart]": ...
def train(
    what: Literal["stories", "storylines", "rubrics", "pages"],
    inputs: Inputs,
    output: File,
    **options: Any,
) -> Rows[Any]:
    """Adapt a shipped model to the labels of the input, and write it to a file.

    Args:
        what: the stage.
        inputs: labelled articles, or saved pages for "pages".
        output: the model file to write.
        **options: `timezone`, `columns`, `strict`, `jobs` and `progress`; also `pairs` for
            "stories" and `labels` for "pages", and `label` for the others, as for `evaluate`.

    Returns:
        A row that counts what was learned from or, for "pages", the new model's ranking of the
        parts of speech.
    """
    check_choice("what", what, ("stories", "storylines", "rubrics", "pages"))
    return _function("train", what, options)(inputs, output, **options)


def _function(verb: str, stage: str, options: dict[str, Any]) -> Any:
    """The stage's function for the verb, once it is known to take the options."""
    # Each stage loads libraries that the others do not need.
    function = getattr(importlib.import_module(f"svodka.evaluation.{stage}"), verb)
    check_options(f"{verb}({stage!r})", options, option_names(function) or list(options))
    return function
