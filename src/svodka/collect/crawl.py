"""Collecting from a site that has no feed, by following its navigation pages."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from yarl import URL

from svodka.collect.addresses import same_site, web_address
from svodka.collect.documents import Page
from svodka.collect.harvest import Harvest
from svodka.collect.leads import Lead

_MOST_JUDGED = 10_000
_NO_PAGE = re.compile(
    r"\.(?:jpe?g|png|gif|webp|svg|ico|css|js|json|xml|rss|mp[34]|avi|pdf|docx?|xlsx?|zip|rar|gz)$"
    r"|/(?:log-?(?:in|out)|sign-?(?:in|up|out)|register|auth|search|cart|wp-admin)(?:[/.]|$)",
    re.IGNORECASE,
)


async def crawl(harvest: Harvest, front: Page) -> bool:
    """Go outwards from `front`, a level at a time; tell whether it led to any article.

    Links of articles are not followed.
    """
    judged, depth = harvest.memory.judged, harvest.limits.depth
    start = URL(front.url)
    harvest.linked.add(Lead.to(front.url).tag)
    level = [front]
    led_to_known = False
    for steps in range(1, depth + 1):
        teasers: list[Lead] = []
        others: list[Lead] = []
        for lead, is_teaser in _leads(level, start):
            if (tag := lead.tag) in harvest.linked:
                continue
            harvest.linked.add(tag)
            if tag in judged:
                # To the end, so that pages still linked to are forgotten last.
                judged[tag] = is_navigation = judged.pop(tag)
                led_to_known |= not is_navigation
                if not is_navigation or steps == depth:
                    continue
            (teasers if is_teaser else others).append(lead)
        # Teasers past the limit wait for the next poll. Other links will still be there.
        others = others[: max(harvest.pages_left - len(teasers), 0)]
        level = []
        for lead, outcome in await harvest.gather(teasers + others):
            if isinstance(outcome, Page):
                judged[lead.tag] = not outcome.is_article
                if not outcome.is_article:
                    level.append(outcome)
            elif outcome.lasting:
                judged[lead.tag] = False
    for tag in list(islice(judged, max(len(judged) - _MOST_JUDGED, 0))):
        del judged[tag]
    return bool(harvest.kept or harvest.met_stored or (led_to_known and harvest.memory.last_find))


def _leads(pages: Sequence[Page], start: URL) -> Iterator[tuple[Lead, bool]]:
    """Teasers anywhere on the site, then the other links that stay under the starting address."""
    section = start.path.rstrip("/") if not start.suffix else start.parent.path.rstrip("/")
    links = {link: True for page in pages for link in page.teasers}
    for page in pages:
        for link in page.links:
            links.setdefault(link, False)
    for link, is_teaser in links.items():
        url = web_address(link)
        if not url or not same_site(url, start) or _NO_PAGE.search(url.path):
            continue
        if is_teaser or url.path.startswith(section):
            yield Lead.to(str(url)), is_teaser
