"""From articles to mentions: each with its tone, and once grouped, its story and legal notices."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svodka.about_us import Tone, ToneSource
from svodka.arrays import Ints, first_equal
from svodka.compose.outlets import Outlet
from svodka.compose.quoting import Quoter, shorten
from svodka.compose.report.columns import supplied_reach, supplied_tone
from svodka.compose.report.values import Mention, Quote
from svodka.compose.selection import Selection
from svodka.model import Article
from svodka.stages.junk import AD, find_junk
from svodka.stages.mentions import Corrections, Found, Naming, Watchlist, find_mentions
from svodka.stages.tone import find_tone
from svodka.text import Corpus
from svodka.workers import SERIAL, Workers

_LONGEST_QUOTE = 600


def mentions_in(
    selection: Selection, watchlist: Watchlist, workers: Workers = SERIAL
) -> tuple[list[Found], list[Mention]]:
    """The mentions, with their stories, in those articles that no edition has carried."""
    corpus, articles = selection.corpus, selection.articles
    found = find_mentions(corpus, articles, watchlist.objects, selection.removed)
    found = [one for one in found if not selection.groups.in_edition[one.article]]
    described = describe_mentions(found, corpus, articles, selection.outlets, watchlist, workers)
    return found, place_mentions(described, found, selection)


def describe_mentions(
    found: Sequence[Found],
    corpus: Corpus,
    articles: Sequence[Article],
    outlets: Sequence[Outlet],
    watchlist: Watchlist,
    workers: Workers = SERIAL,
) -> list[Mention]:
    """A `Mention` for each of `found`, whose positions are among `articles` and `outlets`."""
    names = [one.name for one in watchlist.objects]
    given = [
        _given_tone(articles[one.article], names[one.object], names, watchlist.corrections)
        for one in found
    ]
    guesses = _guess_tones(
        [one for one, tone in zip(found, given, strict=True) if not tone], watchlist, workers
    )
    named = named_articles(found)
    kinds = find_junk(corpus.take(named), [articles[at] for at in named.tolist()]).kinds
    ads = set(named[kinds == AD].tolist())
    speakers = _full_names(found)
    mentions = []
    for one, own in zip(found, given, strict=True):
        article, naming = articles[one.article], one.namings[0]
        tone, source, confidence = *(own or ("neutral", "model")), None
        if not own:
            # The surest sentence that is not neutral decides, or else the first.
            naming = max(one.namings, key=lambda naming: _weight(*guesses[naming[1:]]))
            tone, confidence = guesses[naming[1:]]
        quotes = tuple(
            Quote(
                speakers.get((one.object, speaker), speaker),
                shorten(" ".join(map(corpus.sentence_text, said)), _LONGEST_QUOTE),
            )
            for speaker, said in one.quotations
        )
        is_main = watchlist.is_main.get((article.id, names[one.object]), one.is_main)
        mentions.append(
            Mention(
                article,
                names[one.object],
                "main" if is_main else "passing",
                tone,
                source,
                confidence,
                *naming[1:],
                quotes=quotes,
                outlet=outlets[one.article].name,
                reach=supplied_reach(article),
                is_ad=one.article in ads,
            )
        )
    return mentions


def named_articles(found: Sequence[Found]) -> Ints:
    """The positions of the articles that name any object, in ascending order."""
    return np.unique(np.array([one.article for one in found], np.int64))


def place_mentions(
    mentions: Sequence[Mention], found: Sequence[Found], selection: Selection
) -> list[Mention]:
    """The mentions with their stories, headlines and notices. `found` are in the selection."""
    if not found:
        return []
    articles, groups = selection.articles, selection.groups
    stories = groups.story_ids(articles)
    storylines = [
        groups.storyline_ids.get(label, stories[first])
        for label, first in zip(
            groups.storyline_of_story.tolist(), first_equal(groups.storylines).tolist(), strict=True
        )
    ]
    headlines = headlines_with_notices(selection, named_articles(found))

    def notices(*sentences: int) -> tuple[str, ...]:
        return tuple(notice.text for notice in selection.notices.for_sentences([*sentences]))

    placed = []
    firsts: dict[tuple[int, int, bool], str] = {}
    for mention, one in zip(mentions, found, strict=True):
        story = groups.stories[one.article]
        text = one.object, groups.originals[one.article], mention.is_ad
        sentence = next(n.sentence for n in one.namings if n.text == mention.sentence)
        quotes = tuple(
            replace(quote, notices=_completed(notices(*said), quote.text, selection))
            for quote, (_, said) in zip(mention.quotes, one.quotations, strict=True)
        )
        placed.append(
            replace(
                mention,
                quotes=quotes,
                original=firsts.setdefault(text, mention.article.id),
                story=stories[story],
                storyline=storylines[story],
                headline=headlines[one.article][0],
                notices=_completed(notices(sentence), mention.sentence, selection),
                headline_notices=headlines[one.article][1],
                superseded=bool(groups.superseded[one.article]),
            )
        )
    return placed


def headlines_with_notices(
    selection: Selection, articles: Ints
) -> dict[int, tuple[str, tuple[str, ...]]]:
    """The headline of each of the articles, with the legal notices that it calls for."""
    quoter, notices = Quoter(selection.corpus, selection.articles), selection.notices
    sentences = selection.findings.roles.headlines[articles]
    headlines = {}
    for at, sentence in zip(articles.tolist(), sentences.tolist(), strict=True):
        headline = quoter.headline(at, sentence)
        called_for = tuple(notice.text for notice in notices.for_sentences([sentence]))
        headlines[at] = headline, _completed(called_for, headline, selection)
    return headlines


def _completed(notices: tuple[str, ...], text: str, selection: Selection) -> tuple[str, ...]:
    """The notices, with those that a text has lost if it was cut short."""
    if not text.endswith("…"):
        return notices
    return tuple(dict.fromkeys(notices + selection.notices.for_label(text)))


def _full_names(found: Sequence[Found]) -> dict[tuple[int, str], str]:
    """The full name of each object's speakers by surname, unless two of them share it."""
    names = defaultdict(set)
    for one in found:
        for speaker, _ in one.quotations:
            if " " in speaker:
                names[one.object, speaker.split()[-1]].add(speaker)
    return {key: min(full) for key, full in names.items() if len(full) == 1}


def _given_tone(
    article: Article, name: str, names: Sequence[str], corrections: Corrections
) -> tuple[Tone, ToneSource] | None:
    if corrected := corrections.get((article.id, name)):
        return corrected, "user"
    supplied = supplied_tone(article, name, names)
    return supplied and (supplied, "column")


def _guess_tones(
    found: Sequence[Found], watchlist: Watchlist, workers: Workers
) -> dict[tuple[str, int, int], tuple[Tone, float]]:
    """The tone and the confidence for each sentence with a name in it. An unsure one is neutral."""
    namings: list[Naming] = [naming for one in found for naming in one.namings]
    spans = sorted({naming[1:] for naming in namings if naming[1:] not in watchlist.guesses})
    if not spans:
        return watchlist.guesses
    texts, starts, ends = zip(*spans, strict=True)
    guessed = find_tone(texts, starts, ends, workers)
    tones = np.where(guessed.is_sure, guessed.tones, "neutral").tolist()
    confidence = guessed.confidence.astype(float).round(3).tolist()
    watchlist.guesses.update(zip(spans, zip(tones, confidence, strict=True), strict=True))
    return watchlist.guesses


def _weight(tone: Tone, confidence: float) -> float:
    return 0 if tone == "neutral" else confidence
