"""Grouping articles into stories; docs/methods/stories.md describes the method.

`timeline` cuts the input into windows. In each, `words` and `profiles` describe the articles,
`article_pairs` and `group_pairs` find candidates, and `grouping` scores and merges them. `windows`
joins the results.
"""

from svodka.stages.stories.explanation import explain
from svodka.stages.stories.grouping import DEFAULT_GRANULARITY, Doubts, Grouping, group_window
from svodka.stages.stories.story_model import StoryModel
from svodka.stages.stories.timeline import OVERLAP_SECONDS
from svodka.stages.stories.windows import (
    NEW,
    Joined,
    check_granularity,
    find_stories,
    join_window,
    join_windows,
)

__all__ = [
    "DEFAULT_GRANULARITY",
    "NEW",
    "OVERLAP_SECONDS",
    "Doubts",
    "Grouping",
    "Joined",
    "StoryModel",
    "check_granularity",
    "explain",
    "find_stories",
    "group_window",
    "join_window",
    "join_windows",
]
