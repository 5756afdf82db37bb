"""Weighing storylines by consequence and spread; see docs/methods/digest.md."""

from svodka.stages.importance.consequence import ImportanceModel, routine_weather
from svodka.stages.importance.spread import Carriers, Spread
from svodka.stages.importance.weighing import (
    Graded,
    Importance,
    grade_articles,
    weigh_graded,
    weigh_storylines,
)

__all__ = [
    "Carriers",
    "Graded",
    "Importance",
    "ImportanceModel",
    "Spread",
    "grade_articles",
    "routine_weather",
    "weigh_graded",
    "weigh_storylines",
]
