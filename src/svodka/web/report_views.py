"""The figures and the mentions of a report, as the API gives them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Self

from svodka.about_us import Tone, ToneSource
from svodka.compose.report.figures import count_mentions, day_of, group_by, rank_storylines
from svodka.compose.report.values import Counts, Mention, Role
from svodka.render.sanitise import web_link
from svodka.web.views import Origin
from svodka.workspace.mention_review import Review

_RANKED = 6


@dataclass(frozen=True)
class Bar:
    """The mentions of a day, a storyline or an outlet, by tone. `key` is what lists them."""

    key: str
    label: str
    negative: int
    neutral: int
    positive: int

    @classmethod
    def of(cls, key: str, label: str, mentions: Sequence[Mention]) -> Self:
        tones = Counter(mention.tone for mention in mentions)
        return cls(key, label, tones["negative"], tones["neutral"], tones["positive"])


@dataclass(frozen=True)
class ObjectFigures:
    """`previous` is null if the archive lacks the period before. `days` omits empty ones."""

    name: str
    counts: Counts
    previous: Counts | None
    days: list[Bar]
    storylines: list[Bar]
    outlets: list[Bar]


@dataclass(frozen=True)
class Figures:
    """`articles` counts all those of the period, whether or not they name an object."""

    since: date
    until: date
    articles: int
    objects: list[ObjectFigures]

    @classmethod
    def of(cls, review: Review) -> Self:
        found, objects = review.found, []
        current = review.corrected([*found.mentions, *found.ads])
        previous = review.corrected(found.previous_mentions)

        def day(mention: Mention) -> str:
            return str(day_of(mention, found.timezone) or "")

        for name in (one.name for one in found.objects):
            own = [one for one in current if one.object == name and not one.is_ad]
            days = group_by([one for one in own if day(one)], day)
            outlets = group_by([one for one in own if one.outlet], lambda one: one.outlet)
            outlets.sort(key=len, reverse=True)
            objects.append(
                ObjectFigures(
                    name,
                    _counts(name, current),
                    _counts(name, previous) if found.has_previous else None,
                    [Bar.of(day(one[0]), "", one) for one in days],
                    [
                        Bar.of(line.lead.storyline, line.lead.headline, line.mentions)
                        for line in rank_storylines(own)[:_RANKED]
                    ],
                    [Bar.of(one[0].outlet, one[0].outlet, one) for one in outlets[:_RANKED]],
                )
            )
        return cls(found.period.since.date(), found.period.until.date(), found.articles, objects)


@dataclass(frozen=True)
class ListedMention:
    """The name is `sentence[start:end]`, in Unicode code points."""

    id: str
    object: str
    story: str
    headline: str
    sentence: str
    start: int
    end: int
    origin: Origin
    tone: Tone
    tone_source: ToneSource
    role: Role
    role_corrected: bool
    reprint: bool

    @classmethod
    def of(cls, mention: Mention, review: Review) -> Self:
        article = mention.article
        return cls(
            article.id,
            mention.object,
            mention.story,
            mention.headline,
            mention.sentence,
            mention.start,
            mention.end,
            Origin(mention.outlet or None, web_link(article.url), article.published),
            mention.tone,
            mention.tone_source,
            mention.role,
            (article.id, mention.object) in review.watchlist.is_main,
            mention.is_reprint,
        )


@dataclass(frozen=True)
class MentionPage:
    mentions: list[ListedMention]
    total: int


def _counts(name: str, mentions: Sequence[Mention]) -> Counts:
    total = sum(not mention.is_ad for mention in mentions)
    return count_mentions([mention for mention in mentions if mention.object == name], total)
