"""Redkin's two views of a text: its formal signs of cohesion, and its parts of speech."""

import re
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
import Stemmer

from svodka.arrays import Floats
from svodka.pages.fields.language import language_of
from svodka.pages.kinds.morphology import NO_PART, PART, PARTS_OF_SPEECH, tagger

_WORD = re.compile(r"\w+(?:-\w+)*")


class Cohesion(NamedTuple):
    """The eight signs of cohesion, each as a share of the text's words."""

    gerunds: float
    pronominal_nouns: float
    pronominal_adjectives: float
    # Pronominal nouns, adjectives and adverbs together.
    pronouns: float
    numerals: float
    conjunctions: float
    # Words whose very form has occurred before, and words whose stem has.
    exact_repeats: float
    lexical_repeats: float


@dataclass(frozen=True, slots=True)
class Profile:
    words: int
    cohesion: Cohesion
    # The share of the words in each of PARTS_OF_SPEECH.
    parts_of_speech: dict[str, float]

    @property
    def score(self) -> int:
        """The paper's E_T: how many signs of cohesion the text has in all."""
        return round(sum(self.cohesion) * self.words)

    def compare(self, other: "Profile") -> int:
        """The paper's F_comp, from -8 to 8: above zero if this text is the more cohesive."""
        pairs = zip(self.cohesion, other.cohesion, strict=True)
        return sum((ours > theirs) - (ours < theirs) for ours, theirs in pairs)

    def to_array(self) -> Floats:
        return np.array([*self.cohesion, *self.parts_of_speech.values()])


FEATURES = (*Cohesion._fields, *PARTS_OF_SPEECH)


def profile(text: str, language: str | None = None, *, limit: int | None = None) -> Profile:
    """Describe the text, or its first `limit` words. All but Russian is read as English."""
    language = language or language_of(text) or "en"
    words = [match[0] for match in islice(_WORD.finditer(text), limit)]
    total = max(len(words), 1)
    counts = np.bincount(list(map(tagger(language), words)) or [NO_PART], minlength=NO_PART + 1)
    forms = list({word.lower() for word in words})
    stems = set(Stemmer.Stemmer("russian" if language == "ru" else "english", 0).stemWords(forms))

    def share(*parts: str) -> float:
        return sum(int(counts[PART[part]]) for part in parts) / total

    cohesion = Cohesion(
        gerunds=share("gerund"),
        pronominal_nouns=share("pronoun"),
        pronominal_adjectives=share("pronominal_adjective"),
        pronouns=share("pronoun", "pronominal_adjective", "pronominal_adverb"),
        numerals=share("numeral"),
        conjunctions=share("conjunction"),
        exact_repeats=(len(words) - len(forms)) / total,
        lexical_repeats=(len(words) - len(stems)) / total,
    )
    shares = (counts[:NO_PART] / total).tolist()
    return Profile(len(words), cohesion, dict(zip(PARTS_OF_SPEECH, shares, strict=True)))
