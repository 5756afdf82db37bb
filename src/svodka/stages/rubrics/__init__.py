"""Filing articles under rubrics: by query, by example, or by the built-in model."""

from svodka.stages.rubrics.filing import Filing, Fragment, RubricScores, file_articles
from svodka.stages.rubrics.general import general_rubrics
from svodka.stages.rubrics.rubric import Examples, Rubric, RubricSet

__all__ = [
    "Examples",
    "Filing",
    "Fragment",
    "Rubric",
    "RubricScores",
    "RubricSet",
    "file_articles",
    "general_rubrics",
]
