"""Finding the words of `cues.toml`, which show what a sentence or a headline does."""

import re
import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from svodka.arrays import Bools, Hashes, among, hash_strings
from svodka.query.phrases import find_phrases
from svodka.text import Corpus
from svodka.text.form_search import forms_opening_with
from svodka.text.wordlists import word_list

_OBSCENE = re.compile(
    r"\n(?:(?:на|по|о|а|ни)?ху[йеяи]|\w{0,4}пизд|(?:за|на|по|вы|у|про|до|долбо)?еб[аеулн]|бля(?:[дт]|\n)"
    r"|жоп|говн|мудак|сук[аи]\n|(?:на|по|о)хер|дерьм|\w*fuck|(?:bull)?shit(?:s|ty)?\n|bitch)"
)


# Word lists whose words count only in the very form that is listed.
_AS_WRITTEN = ("back_references", "captions", "own_voice")


@cache
def _lists() -> dict[str, list[str]]:
    lists = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    cues = {name: entries.split() for name, entries in lists.items()}
    return cues | {"round_up": sorted(word_list("story_round_ups"))}


def opens_with_credit(text: str) -> bool:
    """Whether a text opens by saying who has stated the sentence before it: «Об этом заявил…»."""
    return (
        text.lower().replace(" ", "_").startswith((*_lists()["credit"], *_lists()["claim_credit"]))
    )


def _word_bits(hashes: Hashes) -> NDArray[np.uint32]:
    """For each word, a bit for each of the lists that it is in."""
    bits: dict[str, int] = defaultdict(int)
    for bit, entries in enumerate(_lists().values()):
        for entry in entries:
            bits[entry] |= 1 << bit
    listed = hash_strings(list(bits))
    order, found = np.argsort(listed), np.flatnonzero(among(hashes, listed))
    result = np.zeros(len(hashes), np.uint32)
    result[found] = np.array(list(bits.values()))[order][listed[order].searchsorted(hashes[found])]
    return result


class Cues:
    """The cues of a corpus. A phrase is marked on its first token."""

    def __init__(self, corpus: Corpus) -> None:
        vocabulary = corpus.vocabulary
        self._bits = {
            name: 1 << bit for bit, name in enumerate([*_lists(), *_AS_WRITTEN, "obscene"])
        }
        of_form = _word_bits(vocabulary.form_hashes)
        of_form |= _word_bits(vocabulary.lemma_hashes)[vocabulary.lemma_of_form]
        for name in _AS_WRITTEN:
            of_form[vocabulary.listed(name)] |= self._bits[name]
        phrases = [
            (e.replace("_", " "), name) for name, es in _lists().items() for e in es if "_" in e
        ]
        of_form[forms_opening_with(vocabulary, _OBSCENE)] |= self._bits["obscene"]

        self._tokens = of_form.take(corpus.forms)
        places = find_phrases(corpus, [phrase for phrase, _ in phrases])
        for (_, name), tokens in zip(phrases, places, strict=True):
            self._tokens[tokens] |= self._bits[name]
        firsts = corpus.sentence_starts[:-1]
        self._openings = self._tokens[firsts]
        self._sentences = np.bitwise_or.reduceat(self._tokens, firsts)

    def tokens(self, *names: str) -> Bools:
        """The tokens that are a cue of any of these kinds."""
        return self._tokens & self._mask(names) != 0

    def within(self, *names: str) -> Bools:
        """The sentences that hold such a cue."""
        return self._sentences & self._mask(names) != 0

    def opening(self, *names: str) -> Bools:
        """The sentences that open with such a cue."""
        return self._openings & self._mask(names) != 0

    def _mask(self, names: tuple[str, ...]) -> int:
        return sum(self._bits[name] for name in names)
