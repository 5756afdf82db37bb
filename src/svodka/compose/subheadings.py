"""Grouping stories under titles that are true of each of them."""

import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from svodka.arrays import Ints, find_sorted, hash_strings
from svodka.model import Language
from svodka.stages.ordering.headings import shared_phrases
from svodka.stages.ordering.noun_phrases import opening_tokens
from svodka.text import Corpus

OTHER: dict[Language, str] = {"ru": "Другое", "en": "Other"}

_FEWEST_STORIES = 3
# A shorter section needs no sub-headings, and titles over less than this share are not worth it.
_SHORTEST_SECTION, _LEAST_TITLED = 10, 0.4
# A story is on a topic if the topic's words weigh this much in its opening, and nothing weighs
# much more. Each different word counts, one in the headline for more.
_OPENING_TOKENS = 90
_IN_HEADLINE, _REPEATED, _ENOUGH, _SHARE_OF_BEST = 1.5, 0.5, 2.0, 0.75
_UNHEADED = 1.0
# Of two titles over as many stories, a topic says more than a name.
_TOPIC_WORTH = 2.0


class Subject(NamedTuple):
    """A title, and the positions of the stories that it is true of."""

    title: str
    stories: list[int]


class Subheadings(NamedTuple):
    """A section's blocks, regrouped under titles."""

    # The positions of the given blocks, in the order to print them in.
    order: list[int]
    # By the given position of the block that it stands before.
    titles: dict[int, str]


def choose_subheadings(
    corpus: Corpus, articles: Ints, language: Language, section: str = ""
) -> Subheadings:
    """The sub-headings of a section, from the best article of each shown block in reading order.

    Blocks with one title are brought together, and those with none close the section as «Другое».
    """
    count = len(articles)
    subjects = (
        find_subjects(corpus, articles, language, section) if count >= _SHORTEST_SECTION else []
    )
    order = [at for subject in subjects for at in subject.stories]
    if len(order) < _LEAST_TITLED * count or (len(subjects) == 1 and len(order) == count):
        return Subheadings(list(range(count)), {})
    titles = {subject.stories[0]: subject.title for subject in subjects}
    if rest := sorted(set(range(count)) - set(order)):
        titles[rest[0]] = OTHER[language]
    return Subheadings(order + rest, titles)


def find_subjects(
    corpus: Corpus, articles: Ints, language: Language, unwanted: str = "", most: int | None = None
) -> list[Subject]:
    """Up to `most` groups of the articles, each on one topic or with one name in its headlines.

    No article is in two, and many are in none. The groups are in the order of their first articles.
    """
    if len(articles) < _FEWEST_STORIES:
        return []
    offers = [(_TOPIC_WORTH, *found) for found in _on_topics(corpus, articles, language).items()]
    offers += [(1.0, *found) for found in shared_phrases(corpus, articles, _FEWEST_STORIES).items()]
    offers = [offer for offer in offers if offer[1].casefold() != unwanted.casefold()]
    subjects: list[Subject] = []
    while len(subjects) != most and (offers := [o for o in offers if len(o[2]) >= _FEWEST_STORIES]):
        _, title, taken = max(offers, key=lambda offer: (offer[0] * len(offer[2]), offer[1]))
        subjects.append(Subject(title, sorted(taken)))
        offers = [(worth, name, held - taken) for worth, name, held in offers if name != title]
    return sorted(subjects, key=lambda subject: subject.stories[0])


@cache
def _topics() -> list[dict[str, str]]:
    text = (Path(__file__).parent / "topics.toml").read_text(encoding="utf-8")
    return list(tomllib.loads(text)["topic"])


def _on_topics(corpus: Corpus, articles: Ints, language: Language) -> dict[str, set[int]]:
    """By a topic's title, the positions of the articles that are on it."""
    topics, vocabulary = _topics(), corpus.vocabulary
    entries = [(word, at) for at, topic in enumerate(topics) for word in topic["words"].split()]
    hashes = hash_strings([word for word, _ in entries])
    order = np.argsort(hashes)
    tokens, holders = opening_tokens(corpus, articles, _OPENING_TOKENS)
    forms = corpus.forms[tokens]
    places, found = find_sorted(hashes[order], vocabulary.form_hashes[forms])
    lemmas = vocabulary.lemma_hashes[vocabulary.lemma_of_form[forms]]
    by_lemma, lemma_found = find_sorted(hashes[order], lemmas)
    hits = (found | lemma_found) & corpus.content[tokens]
    words = order[np.where(found, places, by_lemma)[hits]]
    holders, tokens = holders[hits], tokens[hits]
    in_headline = corpus.token_sentences[tokens] == corpus.article_sentences[articles][holders]

    uses, use_of, counts = np.unique(
        holders * len(entries) + words, return_inverse=True, return_counts=True
    )
    is_headed = np.bincount(use_of, in_headline, len(uses)) > 0
    weights = np.where(is_headed, _IN_HEADLINE, 1) + _REPEATED * (counts > 1)
    scores = np.zeros((len(articles), len(topics)))
    topic_of = np.array([topic for _, topic in entries])
    np.add.at(scores, (uses // len(entries), topic_of[uses % len(entries)]), weights)
    # Words in the text alone may be a passing mention, so it takes more of them.
    headed = np.zeros(scores.shape, bool)
    headed[holders[in_headline], topic_of[words[in_headline]]] = True
    scores -= _UNHEADED * ~headed
    is_on = scores >= np.maximum(_ENOUGH, _SHARE_OF_BEST * scores.max(axis=1, keepdims=True))
    on_topic = defaultdict(set)
    for position, topic in np.argwhere(is_on).tolist():
        on_topic[topics[topic][language]].add(position)
    return on_topic
