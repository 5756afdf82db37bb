"""Fingerprints of characters, which need no word to be whole."""

import numpy as np

from svodka.arrays import code_points, owners, ranges, segment_sums, starts_of
from svodka.similarity.sets import Fingerprints
from svodka.similarity.shingling import windows
from svodka.similarity.texts import Texts, as_corpus, require_positive

_GREATEST = np.iinfo(np.uint64).max


def winnowing(texts: Texts, size: int = 20, *, window: int = 20) -> Fingerprints:
    """The least hash in each `window` consecutive hashes of `size` letters and digits.

    Texts that share `size + window - 1` such characters in a row are sure to share a hash.
    """
    require_positive(size=size, window=window)
    corpus = as_corpus(texts)
    forms = corpus.vocabulary.forms
    form_starts = starts_of([len(form) for form in forms])
    begins, ends = form_starts[corpus.forms], form_starts[corpus.forms + 1]
    letters = code_points("".join(forms))[ranges(begins, ends)].astype(np.uint64)
    letter_starts = starts_of(segment_sums(ends - begins, corpus.article_starts))
    grams, whole = windows(letters, letter_starts, size)

    # Padding keeps windows inside their texts; a text shorter than one window is one window.
    counts = segment_sums(whole, letter_starts)
    starts = starts_of(counts + window)
    least = np.full(starts[-1], _GREATEST, np.uint64)
    least[ranges(starts[:-1], starts[:-1] + counts)] = grams[whole]
    reach = 1
    while reach < window:
        step = min(reach, window - reach)
        least[:-step] = np.minimum(least[:-step], least[step:])
        reach += step
    chosen = ranges(starts[:-1], starts[:-1] + np.maximum(counts - window + 1, counts > 0))
    return Fingerprints.collect(owners(starts)[chosen], least[chosen], len(corpus))
