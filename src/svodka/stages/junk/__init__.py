"""Distinguishing ads and junk from news; docs/importance.md describes the method."""

from svodka.stages.junk.judging import (
    AD,
    JUNK,
    KINDS,
    NEWS,
    JunkModel,
    Kinds,
    Verdicts,
    find_junk,
    story_kinds,
)

__all__ = [
    "AD",
    "JUNK",
    "KINDS",
    "NEWS",
    "JunkModel",
    "Kinds",
    "Verdicts",
    "find_junk",
    "story_kinds",
]
