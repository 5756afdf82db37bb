"""Grouping articles into stories."""

from svodka.stages.stories.explanation import explain
from svodka.stages.stories.grouping import Doubts, Grouping
from svodka.stages.stories.joining import NEW, Joined, join_window
from svodka.stages.stories.model import StoryModel
from svodka.stages.stories.run import check_granularity, find_stories, join_windows
from svodka.stages.stories.timeline import OVERLAP_SECONDS
from svodka.stages.stories.window import DEFAULT_GRANULARITY, group_window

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
