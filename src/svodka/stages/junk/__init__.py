"""Distinguishing ads and junk from news; see docs/methods/digest.md."""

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
