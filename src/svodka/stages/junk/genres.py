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
_ANYWHERE = "live updates", "live blog", "as it happened", "you need to know", "что нужно знать"


def announces_filler(corpus: Corpus) -> Bools:
    """Whether each article's title, or else the start of its text, names such a genre."""
    pairs = zip(corpus.titles, corpus.texts, strict=True)
    headlines = [(title or text)[:_HEADLINE_LENGTH].lower() for title, text in pairs]
    found = np.fromiter(map(bool, map(_opening().match, headlines)), bool, len(headlines))
    for phrase in _ANYWHERE:
        found[[at for at, headline in enumerate(headlines) if phrase in headline]] = True
    return found


@cache
def _opening() -> re.Pattern[str]:
    round_ups = "|".join(word_list("story_round_ups")).replace("_", r"\W")
    return re.compile(rf"[\W_]*+(?:{'|'.join(_OPENINGS)}|(?:{round_ups})\b)")
