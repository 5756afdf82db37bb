"""Choosing up to four sentences to stand under a story's headline, and the words to set in bold."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from svodka.arrays import Bools, Ints, best_in_groups, distinct
from svodka.compose.grouping import Groups
from svodka.compose.offers import FEWEST_BORROWED_WORDS, Offer, find_offers
from svodka.compose.selection import Selection
from svodka.compose.sentences import SentenceRoles
from svodka.stages.rubrics import Filing
from svodka.stages.rubrics.filing import best_sentences

MOST_SENTENCES = 4
_LEAST_SENTENCES = 2
_FEWEST_WORDS, _ENOUGH_WORDS, _MOST_WORDS = 15, 35, 60
_LIST_WORDS = 50
_FEWEST_FACT_WORDS, _SHORT_FACT_WORDS, _MOST_FACT_WORDS = 4, 5, 55
_FRAGMENTS_TRIED = 3
# An annotation opens within this many offers. Further on, a text has left its news behind.
_LAST_OPENING = 4
# A mark that opens a quotation, one that closes all of them before the speaker, or any other.
_QUOTATION_MARK = re.compile(
    r"""[«„"“»”](?:(?P<opens>(?<=[«„])|(?<=["“])(?<![^\s(].)(?=\S))"""
    r"""|(?P<ends_all>(?<=[»"”]),? ?[—–-]))?"""
)


class Annotation(NamedTuple):
    """The sentences to quote under a headline."""

    sentences: list[int]
    # The sentence with the main fact, and those that name its speaker; may be empty.
    fact: list[int]


def choose_annotations(
    groups: Groups, roles: SentenceRoles, best: Ints, headlines: Ints, chosen: Bools
) -> dict[int, Annotation]:
    """The annotations of the stories that have `chosen` sentences, made of those.

    `headlines` gives the sentence that heads each story, or -1.
    """
    corpus, picker, annotations = roles.corpus, _Picker(roles), {}
    offered = find_offers(groups, roles, best, headlines, chosen)
    for story in distinct(groups.stories[corpus.sentence_articles[chosen]]).tolist():
        offers, headline = offered.get(story, []), int(headlines[story])
        sentences = picker.lead(offers, headline)
        fact = picker.fact(sentences, offers, headline)
        if not sentences:
            first, end = corpus.article_sentences[best[story] : best[story] + 2].tolist()
            text = [s for s in range(first, end) if chosen[s]]
            sentences = _last_resort(roles, offers, headline, text)
        annotations[story] = Annotation(sentences, fact)
    return annotations


def _last_resort(
    roles: SentenceRoles, offers: list[Offer], headline: int, text: list[int]
) -> list[int]:
    """What stands under a headline to which no sentence of its `text` adds much."""
    if headline in text:
        # Documents do not print a headline twice, and data formats keep the text.
        return [headline]
    if len(text) <= _LEAST_SENTENCES and roles.words[text].sum() < _FEWEST_WORDS:
        return text
    return [
        o.sentence for o in offers if o.is_own and o.is_known and o.may_introduce and not o.is_aside
    ][:1]


class _Picker:
    """Picks sentences so that each is read after the one that it leans on."""

    def __init__(self, roles: SentenceRoles) -> None:
        self._roles, self._corpus = roles, roles.corpus
        self._claims = roles.cues.within("claim", "claim_credit")
        news = np.flatnonzero(~roles.non_news)
        follows = np.diff(self._corpus.sentence_articles[news]) == 0
        # The sentence of news before each one in its article, or -1.
        self._previous = np.full(len(roles.words), -1)
        self._previous[news[1:][follows]] = news[:-1][follows]

    def lead(self, offers: list[Offer], headline: int) -> list[int]:
        """The annotation, from the best article's sentences and failing those from another's."""
        roles = self._roles
        taken: list[int] = []
        words = count = 0
        # The last weak offer: it is printed only for the sake of a sentence that leans on it.
        held: Offer | None = None
        for place, offer in enumerate(offers):
            sentence = offer.sentence
            is_far = place >= _LAST_OPENING or (offer.is_aside and not offer.is_weak)
            if is_far and not taken and sentence not in roles.lists:
                break
            if not offer.is_own or (offer.is_weak and words >= _FEWEST_WORDS):
                break
            if offer.is_weak:
                held = offer
                continue
            added = self._with_context(offer, held, taken[-1] if taken else headline)
            if not added:
                continue
            added += self._items(sentence)
            length = sum(roles.words[at] for at in added)
            goes_on = bool(taken) and self._previous[added[0]] == taken[-1]
            if roles.background[added[0]] and (not goes_on or words >= _FEWEST_WORDS):
                continue
            # A statement is never parted from the credit that says whose it is.
            if taken and not (roles.credits[sentence] and goes_on):
                fits = words < _ENOUGH_WORDS and words + length <= _MOST_WORDS and goes_on
                # What a long annotation goes on with is most often comment.
                fits &= offer.adds_name or offer.adds_figure or count < _LEAST_SENTENCES
                is_needed = count < _LEAST_SENTENCES and words < _FEWEST_WORDS
                if not (is_needed or (fits and count < MOST_SENTENCES)):
                    break
            taken += added
            words, count = words + length, count + (not roles.credits[sentence])
        # A closing fragment is most often a quip: «Идеальное место для отдыха».
        while len(taken) > 1 and roles.fragments[taken[-1]] and not roles.in_list[taken[-1]]:
            taken.pop()
        taken = self._without_open_quotation(taken)
        borrowed = [offer.sentence for offer in offers if not offer.is_own]
        return taken + borrowed[:1] if words < FEWEST_BORROWED_WORDS else taken

    def _with_context(self, offer: Offer, held: Offer | None, last: int) -> list[int]:
        """The sentences by which the offer can be read after the `last` one; none if it cannot."""
        sentence, before = offer.sentence, int(self._previous[offer.sentence])
        if before == last >= 0 or sentence in self._roles.lists:
            return [sentence]
        if before < 0:
            # An article's first sentence leans on nothing, unless the page has lost its lead.
            return [] if offer.is_sequel else [sentence]
        if offer.stands_alone and not self._is_inside_speech(sentence):
            return [sentence]
        if not held or held.sentence != before:
            return []
        opens = self._previous[before] in (-1, last) or (
            held.stands_alone and not self._is_inside_speech(before)
        )
        # What comes after the credit may lean on a name that the credited sentence gives.
        is_spare = self._roles.credits[sentence] and not held.adds_name
        if held.is_known and opens and (is_spare or not held.may_introduce):
            # A credit after another printed sentence would seem to be that one's.
            is_first = self._previous[before] in (-1, last)
            return [sentence] if is_first else []
        return [before, sentence] if held.may_introduce and opens else []

    def _without_open_quotation(self, taken: list[int]) -> list[int]:
        """The sentences before a quotation that goes on past them, with its speaker at the end."""
        if len(taken) < 2 or self._roles.in_list[taken[-1]]:
            return taken
        while len(taken) > 1 and self._is_quoting(taken[0], taken[-1]):
            taken.pop()
        return taken

    def _is_inside_speech(self, sentence: int) -> bool:
        """Whether the sentence is in a quotation, or in a line of dialogue that a dash opens."""
        corpus = self._corpus
        text, begin = corpus.sentence_field(sentence), corpus.sentence_spans[sentence, 0]
        if text[text.rfind("\n", 0, begin) + 1 : begin].lstrip().startswith(("—", "–", "-")):
            return True
        end = corpus.sentence_spans[sentence, 1]
        if text.count("»", begin, end) > text.count("«", begin, end):
            return True
        article = corpus.sentence_articles[sentence]
        first = corpus.article_sentences[article] + (corpus.title_lengths[article] > 0)
        return first < sentence and self._is_quoting(first, sentence - 1)

    def _is_quoting(self, first: int, last: int) -> bool:
        """Whether a quotation that opens in these sentences is still open at their end."""
        spans, depth = self._corpus.sentence_spans, 0
        text = self._corpus.sentence_field(first)
        for mark in _QUOTATION_MARK.finditer(text, spans[first, 0], spans[last, 1]):
            kind = mark.lastgroup
            depth = 0 if kind == "ends_all" else depth + 1 if kind else max(depth - 1, 0)
        return depth > 0

    def _items(self, intro: int) -> list[int]:
        """The first items of the list that a sentence introduces; the rest are only counted."""
        taken: list[int] = []
        for item in self._roles.lists.get(intro, ()):
            if taken and self._roles.words[taken[0] : item.stop].sum() > _LIST_WORDS:
                break
            is_long = self._roles.words[item.start : item.stop].sum() > _LIST_WORDS
            taken += item[: 1 if is_long else MOST_SENTENCES]
        return taken

    def fact(self, sentences: list[int], offers: list[Offer], headline: int) -> list[int]:
        """The first sentence of an annotation that can be read under the headline alone.

        If it has none, another article's sentence may be the fact.
        """
        roles = self._roles
        strong = {
            offer.sentence: offer for offer in offers if not (offer.is_weak or offer.is_aside)
        }
        statements = [
            sentence
            for sentence in sentences[: _LEAST_SENTENCES + 1]
            if sentence in strong
            and (strong[sentence].is_related or sentence in sentences[:_LEAST_SENTENCES])
            and sentence not in roles.lists
            and not (roles.credits[sentence] or roles.background[sentence])
            and not roles.fragments[sentence]
            and _FEWEST_FACT_WORDS <= roles.words[sentence] <= _MOST_FACT_WORDS
        ]
        # Under a bare claim, the main fact is who has made it.
        if sentences and roles.credits[sentences[0]] and self._claims[sentences[0]]:
            return [sentences[0], *(s for s in sentences[1:2] if s in statements)]
        # A very short sentence seldom holds the main fact, and a figure says more than a retelling.
        statements.sort(key=lambda s: roles.words[s] <= _SHORT_FACT_WORDS)
        if statements and strong[statements[0]].retells and not self._claims[statements[0]]:
            statements.sort(key=lambda s: not strong[s].adds_figure)
        for sentence in statements:
            place = sentences.index(sentence)
            # «Его уволят…» may go on from a headline that is the post's own sentence before it.
            goes_on = self._previous[sentence] == headline >= 0
            goes_on &= not self._is_quoting(sentence, sentence)
            stands = strong[sentence].stands_alone or goes_on
            if stands and not (place and self._is_inside_speech(sentence)):
                credit = [s for s in sentences[place + 1 : place + 2] if roles.credits[s]]
                is_bare = credit and self._claims[credit[0]] and not self._claims[headline]
                return [sentence, *credit] if is_bare else [sentence]
            if place == 1 and roles.credits[sentences[0]]:
                return sentences[:2]
        lent = (o.sentence for o in offers if not o.is_own and not o.retells)
        return [s for s in lent if roles.words[s] <= _MOST_FACT_WORDS][:1]


def with_fragment(
    annotation: list[int], fragment: int, headline: int, roles: SentenceRoles
) -> list[int]:
    """Make room in an annotation for a significant sentence and the one it leans on."""
    if fragment in annotation:
        return annotation
    first = max(int(roles.anchors[fragment]), fragment - (MOST_SENTENCES - 1))
    added = [s for s in range(first, fragment) if s != headline and not roles.non_news[s]]
    added.append(fragment)
    lead = [sentence for sentence in annotation if sentence not in added]
    kept = min(_LEAST_SENTENCES, MOST_SENTENCES - len(added))
    # A statement keeps its credit, and a list its first item.
    if 0 < kept < len(lead) and (roles.credits[lead[kept]] or lead[kept - 1] in roles.lists):
        kept += 1
    # A sentence from earlier in the text, such as a lead that was skipped, takes its own place.
    is_earlier = (
        lead and roles.corpus.sentence_articles[fragment] == roles.corpus.sentence_articles[lead[0]]
    )
    return added + lead[:kept] if is_earlier and fragment < lead[0] else lead[:kept] + added


@dataclass(frozen=True)
class Highlights:
    """What shows why a story matches the user's rubric or query, by the story's number."""

    # Sentences, best first.
    fragments: dict[int, list[int]] = field(default_factory=dict)
    # Tokens in ascending order, not only the story's own.
    bold: dict[int, Ints] = field(default_factory=dict)


def find_highlights(
    selection: Selection, best: Ints, filing: Filing | None, rubrics: Ints
) -> Highlights:
    """The matching sentences and words of each story, for its rubric or else for the query.

    `rubrics` gives each story's rubric in `filing`, or -1.
    """
    found = Highlights()
    corpus, groups, stories = selection.corpus, selection.groups, selection.groups.stories
    if (tokens := selection.matched) is not None:
        sentences = best_sentences(
            corpus, tokens, np.ones(len(tokens)), _FRAGMENTS_TRIED, by_query=True
        )
        for story, article in enumerate(best.tolist()):
            found.fragments[story] = [f.sentence for f in sentences.get(article, ())]
            found.bold[story] = tokens
    if filing is None:
        return found

    entries = filing.scores.tocoo()
    articles, columns = entries.coords
    counted = (columns == rubrics[stories[articles]]) & ~(groups.in_edition | groups.superseded)[
        articles
    ]
    articles, columns = articles[counted], columns[counted]
    preference = entries.data[counted] + (articles == best[stories[articles]])
    chosen = best_in_groups(stories[articles], preference)
    pairs = list(zip(articles[chosen].tolist(), columns[chosen].tolist(), strict=True))
    bold = {
        rubric: matched if tokens is None else np.union1d(matched, tokens)
        for rubric, matched in filing.matched.items()
    }
    for (article, rubric), fragments in zip(
        pairs, filing.fragments(pairs, _FRAGMENTS_TRIED), strict=True
    ):
        story = int(stories[article])
        found.fragments[story] = [fragment.sentence for fragment in fragments]
        if rubric in bold:
            found.bold[story] = bold[rubric]
    return found
