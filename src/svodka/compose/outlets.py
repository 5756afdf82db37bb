"""Finding which outlet an article is from, whether it names a site, a title or a channel."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from svodka.hosts import unicode_hosts
from svodka.model import Article

# Hosts on which the first part of the path names the publisher.
_PLATFORMS = ("t.me", "vk.com", "ok.ru", "dzen.ru", "x.com", "twitter.com", "medium.com")
_ADDRESS = re.compile(
    r"(?:\w+://)?(?:www\.)?((?:[\w-]+\.)+(?:xn--[\w-]+|[^\W\d]{2,}))"
    r"(?::\d+)?(?:/(?:s/)?([^/?#]*).*)?"
)


@dataclass(frozen=True)
class Outlet:
    """A publisher of articles, under all its names."""

    name: str
    # Other names, sites and channels: "РИА", "ria.ru", "t.me/rian_ru" or "@rian_ru".
    aliases: tuple[str, ...] = ()
    # How much its coverage counts towards a story's importance.
    weight: float = 1.0
    blocked: bool = False


def outlet_sign(article: Article) -> tuple[str, str]:
    """The source and the site: all that `identify_outlets` reads of an article."""
    return article.source or "", _address(article.url or "")


def identify_outlets(articles: Sequence[Article], own: Iterable[Outlet] = ()) -> list[Outlet]:
    """Each article's outlet; one with neither a source nor a link gets an outlet with no name."""
    directory = _directory(own)
    blocked = {key: outlet for key, outlet in directory.items() if outlet.blocked}
    signs = list(map(outlet_sign, articles))
    distinct = sorted(set(signs))
    sites = {site for source, link in distinct for site in (link, _address(source)) if site}
    titles = defaultdict(set)
    for source, link in distinct:
        if source and link and not _address(source):
            titles[link].add(source)

    def identify(source: str, link: str) -> Outlet:
        site = _address(source) or link
        family = _with_parents(site)
        # A site that the input gives several titles is an aggregator, not an outlet.
        own_site = len(titles[link]) <= 1 or site != link
        for key in (_key(source), *(family if own_site or not source else ())):
            if key in directory:
                return directory[key]
        name = source
        if not source or _address(source):
            site = next((parent for parent in reversed(family) if parent in sites), site)
            name = next(iter(titles[site])) if len(titles[site]) == 1 else site
        return directory.setdefault(_key(name), Outlet(name))

    # Those with both a title and a link go first, so that a title alone finds the same outlet.
    outlets = {}
    for source, link in sorted(distinct, key=lambda sign: not all(sign)):
        outlets[source, link] = identify(source, link)
        if source:
            directory.setdefault(_key(source), outlets[source, link])
    # A blocked site is blocked whatever its articles call their source.
    for source, link in distinct:
        if barred := blocked.keys() & _with_parents(link):
            outlets[source, link] = blocked[min(barred)]
    return [outlets[sign] for sign in signs]


def unmatched_names(
    names: Iterable[str], articles: Sequence[Article], own: Iterable[Outlet]
) -> list[str]:
    """Those of the names, sites and channels that no article is from."""
    own = [outlet for outlet in own if not outlet.blocked]
    distinct = list({outlet_sign(a): a for a in articles}.values())
    return [
        name
        for name in names
        if not any(
            o.blocked for o in identify_outlets(distinct, [*own, Outlet(name, blocked=True)])
        )
    ]


def _directory(own: Iterable[Outlet]) -> dict[str, Outlet]:
    """Outlets by every name; one of the user's takes over all names of a built-in one it shares."""
    built_in = _built_in()
    directory = dict(built_in)
    for outlet in own:
        for key in _keys(outlet):
            if key in built_in:
                directory.update(dict.fromkeys(_keys(built_in[key]), outlet))
    return directory | {key: outlet for outlet in own for key in _keys(outlet)}


@cache
def _built_in() -> dict[str, Outlet]:
    lines = (Path(__file__).parent / "outlets.txt").read_text(encoding="utf-8").splitlines()
    rows = [line.split(" | ") for line in lines if not line.startswith("#")]
    outlets = [Outlet(name, tuple(aliases)) for name, *aliases in rows]
    return {key: outlet for outlet in outlets for key in _keys(outlet)}


def _keys(outlet: Outlet) -> list[str]:
    return [_key(name) for name in (outlet.name, *outlet.aliases)]


@lru_cache(maxsize=10_000)
def _key(name: str) -> str:
    name = unicodedata.normalize("NFKC", name).strip()
    if name.startswith("@"):
        name = f"t.me/{name[1:]}"
    return _address(name) or re.sub(r"[\W_]+", "", name.casefold().replace("ё", "е")) or name


def _address(text: str) -> str:
    """The site or the channel that a link or a bare host points at; empty if it is neither."""
    match = _ADDRESS.fullmatch(text.casefold())
    if not match:
        return ""
    host = unicode_hosts(match[1])
    return f"{host}/{match[2]}" if host in _PLATFORMS and match[2] else host


def _with_parents(site: str) -> list[str]:
    """rsport.ria.ru, then ria.ru."""
    if "/" in site:
        return [site]
    labels = site.split(".")
    return [".".join(labels[start:]) for start in range(len(labels) - 1)]
