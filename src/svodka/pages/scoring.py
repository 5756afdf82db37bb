"""Comparing what was extracted with a reference."""

import re
from collections import Counter
from collections.abc import Iterable
from statistics import fmean

_WORD = re.compile(r"\w+")
SHINGLE = 4


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)


def shingles(words: list[str]) -> list[tuple[str, ...]]:
    """Every run of four words; a shorter text is one shingle."""
    count = max(len(words) - SHINGLE + 1, bool(words))
    return [tuple(words[start : start + SHINGLE]) for start in range(count)]


def overlap(found: str, reference: str) -> tuple[float | None, float | None]:
    """Precision and recall over 4-grams; None where there is nothing to divide by."""
    ours, theirs = Counter(shingles(words_of(found))), Counter(shingles(words_of(reference)))
    shared = (ours & theirs).total()
    return shared / ours.total() if ours else None, shared / theirs.total() if theirs else None


def text_scores(pairs: Iterable[tuple[str, str]]) -> tuple[float, float, float]:
    """Precision and recall, each averaged over the pages, and the F1 of the two averages."""
    overlaps = [overlap(found, reference) for found, reference in pairs]
    precision, recall = (
        fmean([score for page in overlaps if (score := page[side]) is not None] or [0])
        for side in (0, 1)
    )
    return precision, recall, 2 * precision * recall / (precision + recall or 1)
