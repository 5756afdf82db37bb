"""The built-in general rubrics."""

import numpy as np

from svodka.arrays import Bools
from svodka.learning.store import SHIPPED
from svodka.model import Language
from svodka.stages.rubrics.rubric import Rubric, RubricSet
from svodka.stages.rubrics.verdict import Verdict
from svodka.text import Corpus

MODEL_FILE, MODEL_KIND, MODEL_VERSION = SHIPPED / "rubrics.npz", "rubrics", 1

NAMES: dict[Language, tuple[str, ...]] = {
    "ru": ("Политика", "В мире", "Экономика", "Общество", "Происшествия", "Наука и технологии", "Спорт", "Культура"),
    "en": ("Politics", "World", "Economy", "Society", "Incidents", "Science and technology", "Sport", "Culture"),
}  # fmt: skip


def general_rubrics(language: Language) -> RubricSet:
    return RubricSet(tuple(map(Rubric, NAMES[language])), built_in=True)


def classify_generally(corpus: Corpus, words: Bools) -> Verdict:
    """Until the model is trained, no article gets a rubric."""
    return Verdict(
        list(range(8)),
        np.zeros((len(corpus), 8)),
        np.zeros((len(corpus.vocabulary.term_hashes), 8)),
    )
