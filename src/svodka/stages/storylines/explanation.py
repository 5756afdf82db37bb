"""The words that tie a story to its partner."""

import numpy as np

from svodka.arrays import Ints, Keys, best_in_groups, find_sorted, numbered, owners
from svodka.similarity.vectors import shared_entries
from svodka.stages.storylines.linking import Storylines
from svodka.stages.storylines.pairs import Words
from svodka.stages.storylines.profile_words import OpeningWords
from svodka.text import Corpus

_WORDS_SHOWN = 5


def explain_links(storylines: Storylines, corpus: Corpus, stories: Ints) -> list[list[str]]:
    """For each row of `storylines`, the weightiest words and names that its partner has too.

    Profiles hold only hashes, so the words are spelled from `corpus`, whose articles are of the
    given `stories`. A story that has no article there, or no partner, gets no words.
    """
    explained: list[list[str]] = [[] for _ in storylines.labels]
    owner, keys = shared_keys(storylines)
    rows = storylines.rows(stories)
    linked = np.flatnonzero(np.isin(rows, owner))
    words = OpeningWords.of(corpus.take(linked))
    if len(words.tokens):
        cells = rows[linked][words.articles] << 32 | words.keys()
        firsts, _ = numbered(cells)
        places, found = find_sorted(cells[firsts], owner << 32 | keys)
        spelled = words.spell(firsts[places[found]])
        for row, word in zip(owner[found].tolist(), spelled, strict=True):
            explained[row].append(word)
    return explained


def shared_keys(storylines: Storylines) -> tuple[Ints, Keys]:
    """The rows of the linked stories, each with the keys of its shared words, weightiest first."""
    rows = np.flatnonzero(storylines.partners != storylines.stories)
    if not len(rows):
        return rows, np.zeros(0, np.uint32)
    partners = storylines.rows(storylines.partners[rows])
    words = Words.of(storylines.profiles)
    starts, ours, theirs = shared_entries(words.matrix, rows, partners)
    pairs = owners(starts)
    order = np.lexsort((-words.matrix.data[ours] * words.matrix.data[theirs], pairs))
    shown = ours[order[np.arange(len(order)) - starts[pairs] < _WORDS_SHOWN]]
    return words.stories[shown].astype(np.int64), words.keys[words.matrix.indices[shown]]


def spell_keys(corpus: Corpus) -> tuple[Keys, list[str]]:
    """The ascending keys of the words of a corpus, each as its commonest form's word."""
    words = OpeningWords.of(corpus)
    keys = words.keys()
    cells = corpus.forms[words.tokens].astype(np.int64) << 32 | keys
    _, firsts, counts = np.unique(cells, return_index=True, return_counts=True)
    best = firsts[best_in_groups(keys[firsts].astype(np.int64), counts)]
    return keys[best], words.spell(best)
