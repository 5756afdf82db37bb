"""The counts, storylines, peaks and rankings of one object's mentions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, tzinfo
from itertools import islice

import numpy as np

from svodka.compose.notices import Notices
from svodka.compose.overview import ranked_entities
from svodka.compose.report.periods import moment_of
from svodka.compose.report.values import Counts, Mention, ObjectStoryline, Peak, Tally
from svodka.compose.selection import Selection
from svodka.stages.mentions import Found
from svodka.text.mentions import PLACE

_PEAKS = 3
# A peak has at least this many mentions, and more than the period's mean.
_LOWEST_PEAK = 2
NAMES_ALONGSIDE = 10
# A name stands alongside an object if it is in the same sentence or a neighbouring one.
_NAME_REACH = 1


def count_mentions(mentions: Sequence[Mention], total: int) -> Counts:
    """The figures of one object's mentions, ads among them. `total` is that of all objects."""
    news = [mention for mention in mentions if not mention.is_ad]
    tones = Counter(mention.tone for mention in news)
    reprints = sum(mention.is_reprint for mention in news)
    reach = [mention.reach for mention in news if mention.reach is not None]
    return Counts(
        articles=len(news),
        originals=len(news) - reprints,
        reprints=reprints,
        outlets=len({mention.outlet for mention in news} - {""}),
        share=len(news) / (total or 1),
        main=sum(mention.role == "main" for mention in news),
        quoted=sum(bool(mention.quotes) for mention in news),
        negative=tones["negative"],
        neutral=tones["neutral"],
        positive=tones["positive"],
        automatic=sum(mention.tone_source == "model" for mention in news),
        reach=sum(reach) if reach else None,
        ads=len(mentions) - len(news),
    )


def day_of(mention: Mention, zone: tzinfo) -> date | None:
    if mention.article.published is None:
        return None
    return datetime.fromtimestamp(moment_of(mention.article, zone), zone).date()


def group_by(mentions: Iterable[Mention], key: Callable[[Mention], str]) -> list[list[Mention]]:
    """The mentions with equal keys together, in the order of their first."""
    groups = defaultdict(list)
    for mention in mentions:
        groups[key(mention)].append(mention)
    return list(groups.values())


def rank_storylines(mentions: Sequence[Mention]) -> list[ObjectStoryline]:
    """One object's storylines: those with the most negative mentions first, then the largest."""
    storylines = map(storyline_of, group_by(mentions, lambda mention: mention.storyline))
    return sorted(storylines, key=lambda line: (-line.negative, *_by_size(line)))


def storyline_of(mentions: Sequence[Mention]) -> ObjectStoryline:
    """The mentions under a lead: a negative one if there is any, of the largest story."""
    stories = Counter(mention.story for mention in mentions)
    texts = Counter(mention.original for mention in mentions)

    def merit(mention: Mention) -> tuple[object, ...]:
        return (
            not mention.superseded,
            mention.tone == "negative",
            mention.role == "main",
            stories[mention.story],
            not mention.headline.endswith("…"),
            texts[mention.original],
        )

    return ObjectStoryline(tuple(mentions), max(mentions, key=merit))


def find_peaks(days: Sequence[date], by_day: Sequence[Sequence[Mention]]) -> list[Peak]:
    """The highest days that stand above their neighbours, in the order of time."""
    counts = np.array([0, *map(len, by_day), 0])
    own = counts[1:-1]
    is_peak = (own > counts[:-2]) & (own >= counts[2:]) & (own >= _LOWEST_PEAK) & (own > own.mean())
    peaks = np.flatnonzero(is_peak)
    highest = np.sort(peaks[np.argsort(-own[peaks], kind="stable")[:_PEAKS]]).tolist()
    return [
        Peak(days[at], len(by_day[at]), min(rank_storylines(by_day[at]), key=_by_size))
        for at in highest
    ]


def tally(named: Iterable[tuple[str, Mention]], notices: Notices) -> tuple[Tally, ...]:
    """The names with their mentions, the most frequent first."""
    found: dict[str, dict[str, Mention]] = defaultdict(dict)
    for name, mention in named:
        found[name][mention.article.id] = mention
    ranked = sorted(found.items(), key=lambda entry: -len(entry[1]))
    return tuple(
        Tally(name, tuple(own.values()), notices.for_label(name)) for name, own in ranked if name
    )


def names_alongside(mentions: Sequence[Found], selection: Selection) -> tuple[tuple[str, str], ...]:
    """The persons and organisations that several articles name near one object, with those ids."""
    if len(mentions) < 2:
        return ()
    corpus, names = selection.corpus, selection.names
    own_tokens = np.array([token for found in mentions for token in found.tokens])
    is_object = np.isin(names.begins, own_tokens) | np.isin(names.ends - 1, own_tokens)
    sentences, articles = corpus.token_sentences[own_tokens], corpus.token_articles[names.begins]
    steps = np.arange(-_NAME_REACH, _NAME_REACH + 1)[:, None]
    first, end = (corpus.article_sentences[corpus.token_articles[own_tokens] + n] for n in (0, 1))
    near = np.isin(corpus.token_sentences[names.begins], np.clip(sentences + steps, first, end - 1))
    near &= names.is_reported & ~names.is_source & (names.kinds != PLACE)
    near &= ~np.isin(names.entities, names.entities[is_object])

    outlets = {outlet.name.casefold() for outlet in selection.outlets}
    named = []
    for entity, name, count in islice(ranked_entities(names, near), 2 * NAMES_ALONGSIDE):
        if count < 2:
            break
        if name.casefold() not in outlets:
            own = articles[near & (names.entities == entity)].tolist()
            named += [(name, selection.articles[article].id) for article in own]
    return tuple(named)


def _by_size(storyline: ObjectStoryline) -> tuple[int, int]:
    """Sorts the largest first, and of equal ones those in which the object is a subject."""
    return -len(storyline.mentions), -sum(m.role == "main" for m in storyline.mentions)
