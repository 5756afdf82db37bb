"""Naming groups of articles by the key phrases that set them apart."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from svodka.arrays import Ints, owners, starts_of
from svodka.stages.ordering.candidates import find_mentions
from svodka.stages.ordering.wording import word_phrase
from svodka.text import Corpus, Form

# By length in words: a longer phrase is rarer but says more.
_LENGTH_BONUS = np.array([0, 1.0, 2.4, 2.6, 2.4])
_SHORTLIST = 40
_MENTIONS_READ = 20
# A further phrase must score this share of the first.
_WORTH_ADDING = 0.3
_LONGEST_HEADING = 60


def key_phrases(corpus: Corpus, groups: Sequence[Ints], *, most: int = 3) -> list[str]:
    """A heading of up to `most` phrases for each group of articles; empty if it has no noun.

    No phrase is in two headings.
    """
    if not len(groups):
        return []
    sizes = np.array([len(group) for group in groups])
    group_of = owners(starts_of(sizes))
    mentions = find_mentions(corpus, np.concatenate(groups).astype(np.int64))
    _, examples, phrases = np.unique(mentions.phrases, return_index=True, return_inverse=True)
    lengths = (mentions.ends - mentions.begins)[examples]
    wholeness = np.bincount(phrases, mentions.whole) / np.bincount(phrases)

    uses = np.unique(phrases * len(group_of) + mentions.holders)
    used, users = np.divmod(uses, len(group_of))
    pairs, inside = np.unique(group_of[users] * np.int64(len(examples)) + used, return_counts=True)
    pair_groups, pair_phrases = np.divmod(pairs, max(1, len(examples)))
    everywhere = np.bincount(used)[pair_phrases]
    share = inside / sizes[pair_groups]
    elsewhere = (everywhere - inside + 1) / (sizes.sum() - sizes[pair_groups] + 20)
    scores = (
        (inside - 0.9)
        * np.log1p(share / elsewhere)
        * np.sqrt(inside / everywhere)
        * _LENGTH_BONUS[lengths[pair_phrases]]
        * np.minimum(1, 0.02 + 2.5 * wholeness[pair_phrases])
    )

    by_phrase = np.argsort(phrases, kind="stable")
    phrase_starts = starts_of(np.bincount(phrases))
    taken: set[int] = set()

    def heading(group: int, shortlist: Ints) -> str:
        chosen: list[str] = []
        terms: set[int] = set()
        floor = 0.0
        for pair in shortlist.tolist():
            phrase = pair_phrases[pair]
            if len(chosen) == most or scores[pair] < floor:
                break
            own = by_phrase[phrase_starts[phrase] : phrase_starts[phrase + 1]]
            begins = mentions.begins[own[group_of[mentions.holders[own]] == group]]
            tokens = slice(begins[0], begins[0] + lengths[phrase])
            meaningful = corpus.vocabulary.flags[corpus.forms[tokens]] & Form.STOP == 0
            words = set(corpus.terms[tokens][meaningful].tolist())
            if phrase in taken or words & terms:
                continue
            text = word_phrase(corpus, begins[:_MENTIONS_READ], lengths[phrase])
            if text and len(", ".join([*chosen, text])) <= _LONGEST_HEADING:
                chosen.append(text)
                terms |= words
                taken.add(phrase)
                floor = floor or _WORTH_ADDING * scores[pair]
        text = ", ".join(chosen)
        return text[:1].upper() + text[1:]

    ranked = np.lexsort((-scores, pair_groups))
    bounds = np.searchsorted(pair_groups, np.arange(len(groups) + 1))
    return [heading(g, ranked[a:b][:_SHORTLIST]) for g, (a, b) in enumerate(pairwise(bounds))]
