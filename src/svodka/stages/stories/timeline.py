"""Which dates to believe, and where to cut a long input into windows."""

import numpy as np

from svodka.arrays import Bools, Floats, Ints
from svodka.similarity.neighbours import nearest_neighbours, strongest
from svodka.similarity.vectors import term_counts, tfidf_vectors
from svodka.text import Corpus
from svodka.text.roots import without_placeholders
from svodka.workers import Workers

_DAY = 86_400
_YEAR = 365.25 * _DAY


# How far a window reaches back into the one before: a story may pause for this long.
OVERLAP_SECONDS = 3 * _DAY
# The least and the most articles in that overlap.
_OVERLAP_ARTICLES = 300, 30_000
# A window's own part is long enough that the overlap is a small part of the work.
_OWN_SECONDS = 10 * _DAY
_OWN_ARTICLES = 3_000, 120_000
# A window that is cut to fit in memory overlaps by this share of that, or by a day if it is more.
_OVERLAP_LOAD, _LEAST_OVERLAP_SECONDS = 0.125, _DAY
# The search for an undated article's neighbours: the words used, their number, the least cosine.
_UNDATED_WORDS, _UNDATED_NEIGHBOURS, _UNDATED_FLOOR = 30, 10, 0.1


def credible_times(times: Floats) -> Floats:
    """The times, with NaN for placeholders and for the few that lie years from all the others."""
    credible = ~np.isnan(without_placeholders(times))
    if credible.any():
        first = np.quantile(times[credible], 0.05, method="higher")
        last = np.quantile(times[credible], 0.95, method="lower")
        credible &= (times >= min(first, last) - _YEAR) & (times <= max(first, last) + _YEAR)
    return np.where(credible, times, np.nan)


def cut_windows(times: Floats, loads: Floats | None = None) -> list[Ints]:
    """Overlapping runs of the dated articles, given ascending times with NaN for the undated.

    With `loads`, the share of a worker's memory that each article takes, a window that would not
    fit is made shorter, unless its articles are too dense for that.
    """
    dated = np.flatnonzero(~np.isnan(times))
    totals = np.cumsum(np.append(0, np.zeros(len(dated)) if loads is None else loads[dated]))
    times, windows, own = times[dated], [], 0

    def reaching_back(seconds: float) -> int:
        back = own - np.searchsorted(times, times[own] - seconds)
        return int(max(0, own - np.clip(back, *_OVERLAP_ARTICLES)))

    while own < len(dated):
        begin = reaching_back(OVERLAP_SECONDS)
        ahead = np.searchsorted(times, times[own] + _OWN_SECONDS) - own
        end = min(own + int(np.clip(ahead, *_OWN_ARTICLES)), len(dated))
        # A short remainder would have too few articles for its term weights.
        if len(dated) - end < _OWN_ARTICLES[0] // 2:
            end = len(dated)
        if totals[end] - totals[begin] > 1:
            light = int(np.searchsorted(totals, totals[own] - _OVERLAP_LOAD))
            later = min(max(begin, light), reaching_back(_LEAST_OVERLAP_SECONDS))
            full = int(np.searchsorted(totals, totals[later] + 1, "right")) - 1
            if full >= end:
                begin = later
            elif full > own and times[full] - times[own] >= _LEAST_OVERLAP_SECONDS:
                # The last two windows share what is left, so that neither is short.
                begin, end = later, min(full, (own + len(dated) + 1) // 2)
        windows.append(dated[begin:end])
        own = end
    return windows


def windows_of(corpus: Corpus, articles: Ints, workers: Workers) -> list[Ints]:
    """Cut the given articles into overlapping windows."""
    times = credible_times(corpus.times)[articles]
    windows = [articles[window] for window in cut_windows(times)]
    if len(windows) <= 1:
        return [articles]
    if np.isnan(times).any():
        windows.append(articles[_undated_window(corpus, articles, np.isnan(times), workers)])
    return windows


def _undated_window(corpus: Corpus, articles: Ints, undated: Bools, workers: Workers) -> Ints:
    """The undated articles and their nearest dated ones, through which they join dated stories."""
    vectors = strongest(tfidf_vectors(term_counts(corpus)[articles]), _UNDATED_WORDS)
    rows = np.flatnonzero(undated)
    found = nearest_neighbours(
        vectors, _UNDATED_NEIGHBOURS, workers, rows=rows, floor=_UNDATED_FLOOR
    )
    return np.union1d(rows, found.indices)
