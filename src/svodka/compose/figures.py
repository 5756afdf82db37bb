"""The figures on which a story's articles differ."""

import numpy as np

from svodka.arrays import Ints, among, combine, mix
from svodka.compose.groups import Groups
from svodka.text import Corpus, Form, Token


def disputed_figures(corpus: Corpus, groups: Groups) -> tuple[Ints, Ints]:
    """The tokens that count what their story also counts otherwise, and a label for each figure.

    «5 машин» and «5 человек» are different figures, and so are «5 млн» and «5 млрд».
    """
    in_company = (np.bincount(groups.stories) > 1)[groups.stories]
    numbers = np.flatnonzero(corpus.form_has(Form.NUMBER) & in_company[corpus.token_articles])
    magnitudes = corpus.listed("magnitudes").take(numbers + 1, mode="clip")
    things = numbers + 1 + magnitudes
    inside = things < corpus.sentence_starts[corpus.token_sentences[numbers] + 1]
    numbers, things = numbers[inside], things[inside]
    is_thing = ~corpus.form_has(Form.STOP | Form.CALENDAR) & ~corpus.has(Token.AFTER_PUNCTUATION)
    numbers, things = numbers[is_thing[things]], things[is_thing[things]]
    terms, stories = corpus.terms, groups.stories[corpus.token_articles[numbers]]
    counted = combine(mix(stories), mix(terms[things]))
    amounts = combine(mix(terms[numbers]), mix(terms[things - 1]))
    _, firsts, figures = np.unique(
        combine(counted, amounts), return_index=True, return_inverse=True
    )
    rivals, holders = np.unique(counted[firsts], return_counts=True)
    disputed = among(counted, rivals[holders > 1])
    return numbers[disputed], figures[disputed]
