"""The headlines that announce a round-up, a podcast, a column or a list of tips."""

import re
from functools import cache

import numpy as np

from svodka.arrays import Bools
from svodka.text import Corpus
from svodka.text.wordlists import word_list

# In characters.
_HEADLINE_LENGTH = 70
_LISTED = (
    "things|ways|reasons|tips|takeaways|lessons|best|facts|signs|mistakes"
    "|способ(?:а|ов)|причины?|совет(?:а|ов)|лучших|факт(?:а|ов)|признак(?:а|ов)"
)
_OPENINGS = (
    r"подкаст\b|(?:тест|мнение|колонка|обзор|фото дня|прямой эфир|трансляция):",
    r"(?:podcast|opinion|op-ed|editorial|analysis|explainer|explained|review|quiz|listen) ?[:|]",
    r"how to |what to (?:know|watch|expect)|here[’']s (?:how|what|why)|in pictures|on this day",
    rf"(?:the |top |топ-)?\d\d? (?:\w+ )?(?:{_LISTED})\b",
)
_ANYWHERE = r"live updates|live blog|as it happened|you need to know|что нужно знать"


def announces_filler(corpus: Corpus) -> Bools:
    """Whether each article's title, or else the start of its text, names such a genre."""
    headlines = (title or text for title, text in zip(corpus.titles, corpus.texts, strict=True))
    match = _pattern().match
    return np.array(
        [match(line[:_HEADLINE_LENGTH].lower()) is not None for line in headlines], bool
    )


@cache
def _pattern() -> re.Pattern[str]:
    round_ups = "|".join(word_list("story_round_ups")).replace("_", r"\W")
    return re.compile(rf"[\W_]*(?:{'|'.join(_OPENINGS)}|(?:{round_ups})\b|.*?(?:{_ANYWHERE}))")
