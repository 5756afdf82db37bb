"""Composing «О нас», with which a digest opens if the user follows any objects."""

from collections import Counter
from collections.abc import Sequence

from svodka.about_us import AboutUs, OwnStory
from svodka.compose.notices import Notices
from svodka.compose.report.figures import count_mentions, group_by, rank_storylines, storyline_of
from svodka.compose.report.mentions import mentions_in
from svodka.compose.report.values import Mention, ObjectStoryline
from svodka.compose.selection import Selection
from svodka.stages.mentions import Watchlist
from svodka.workers import SERIAL, Workers


def compose_about_us(
    selection: Selection, watchlist: Watchlist, workers: Workers = SERIAL
) -> AboutUs:
    """The mentions of the first object in those articles that no edition has carried."""
    _, mentions = mentions_in(selection, watchlist, workers)
    return about_us_of(mentions, watchlist, selection.notices)


def about_us_of(mentions: Sequence[Mention], watchlist: Watchlist, notices: Notices) -> AboutUs:
    """The block for the mentions of all objects, which have their stories."""
    name, *rivals = (one.name for one in watchlist.objects)
    counts = Counter((mention.object, mention.is_ad) for mention in mentions)
    stories: list[OwnStory] = []
    for storyline in rank_storylines([m for m in mentions if m.object == name and not m.is_ad]):
        own = [_story(storyline_of(s)) for s in group_by(storyline.mentions, lambda m: m.story)]
        stories += sorted(own, key=lambda story: story.story != storyline.lead.story)
    return AboutUs(
        name,
        notices.for_label(name),
        tuple(stories),
        counts[name, True],
        tuple((rival, counts[rival, False]) for rival in rivals),
    )


def _story(story: ObjectStoryline) -> OwnStory:
    lead, counts = story.lead, count_mentions(story.mentions, 0)
    return OwnStory(
        story=lead.story,
        storyline=lead.storyline,
        articles=tuple(mention.article.id for mention in story.mentions),
        outlets=tuple(mention.outlet for mention in story.firsts),
        negative=counts.negative,
        positive=counts.positive,
        automatic=counts.automatic,
        sentence=lead.sentence,
        start=lead.start,
        end=lead.end,
        notices=lead.notices,
        is_passing=not counts.main,
        tone=lead.tone,
        tone_source=lead.tone_source,
        outlet=lead.outlet,
        url=lead.article.url,
        published=lead.article.published,
    )
