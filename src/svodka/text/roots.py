"""What the grouping stages compare: words' roots and real times. Also how a word is shown."""

from itertools import compress

import numpy as np

from svodka.arrays import (
    Floats,
    Hashes,
    Ints,
    best_in_groups,
    code_points,
    hash_ranges,
    hash_strings,
)
from svodka.text.corpus import Corpus
from svodka.text.flags import Form, Token
from svodka.text.vocabulary import Vocabulary
from svodka.text.wordlists import word_pairs

# At this length «Белоруссия» and «белорусский», or «подешеветь» and «подешевле», share a root.
_ROOT_LETTERS = 5
_YEAR = 365.25 * 86_400
# Dates outside 1975-2070 are placeholders, such as 1900, 1970 or 2099.
EARLIEST_SECONDS, _LATEST = 5 * _YEAR, 100 * _YEAR


def root_hashes(vocabulary: Vocabulary, forms: Ints) -> Hashes:
    """The hash of each form's root: the first letters of a Russian lemma, or else the term."""
    lemmas = vocabulary.lemma_of_form[forms]
    used = np.zeros(len(vocabulary.lemmas), bool)
    used[lemmas] = True
    # The lemmas are cut in one array, as there are tens of thousands in every window.
    letters = code_points("\n".join([*compress(vocabulary.lemmas, used.tolist()), ""]))
    ends = np.flatnonzero(letters == ord("\n"))
    begins = np.append(0, ends + 1)[:-1]
    roots = hash_ranges(letters, begins, np.minimum(ends, begins + _ROOT_LETTERS))
    russian = (letters[begins] >= ord("а")) & (letters[begins] <= ord("я"))

    words, meanings = zip(*word_pairs("story_synonyms").items(), strict=True)
    _, at, listed = np.intersect1d(
        vocabulary.lemma_hashes[used], hash_strings(words), assume_unique=True, return_indices=True
    )
    roots[at] = hash_strings([meaning[:_ROOT_LETTERS] for meaning in meanings])[listed]

    places = np.cumsum(used)[lemmas] - 1
    cut = russian[places] & (vocabulary.flags[forms] & Form.NUMBER == 0)
    return np.where(cut, roots[places], vocabulary.term_hashes[vocabulary.term_of_form[forms]])


def spell_words(corpus: Corpus, tokens: Ints) -> list[str]:
    """The tokens' lemmas, with the capitals of names and abbreviations.

    The lemma of a word that the dictionary lacks is only a stem, such as «алепп», so the commonest
    form of that word in the corpus is given instead.
    """
    vocabulary = corpus.vocabulary
    numbers = vocabulary.lemma_of_form[corpus.forms[tokens]].tolist()
    is_asked = np.isin(vocabulary.lemma_of_form, numbers)
    unknown = np.flatnonzero(vocabulary.has(Form.UNKNOWN) & is_asked)
    lemmas = vocabulary.lemma_of_form[unknown].astype(np.int64)
    counts = np.bincount(corpus.forms, minlength=len(vocabulary.forms))[unknown]
    # Among equally common forms, the shortest is the likeliest to be the nominative.
    lengths = np.array([len(vocabulary.forms[form]) for form in unknown.tolist()])
    best = best_in_groups(lemmas, counts + 1 / (lengths + 1))
    commonest = dict(zip(lemmas[best].tolist(), unknown[best].tolist(), strict=True))

    words = [
        vocabulary.forms[commonest[n]] if n in commonest else vocabulary.lemmas[n] for n in numbers
    ]
    flags = corpus.flags[tokens]
    cases = (flags & Token.NAME != 0) * (1 + (flags & Token.ALL_CAPS != 0))
    spell = (str.lower, str.capitalize, str.upper)
    return [spell[case](word) for word, case in zip(words, cases.tolist(), strict=True)]


def without_placeholders(times: Floats) -> Floats:
    """Seconds since 1970, with NaN in place of the dates that only stand for a missing one."""
    return np.where((times > EARLIEST_SECONDS) & (times < _LATEST), times, np.nan)
