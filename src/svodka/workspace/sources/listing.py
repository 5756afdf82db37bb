"""Adding sources to svodka.toml, and removing them."""

from collections.abc import Iterable

from svodka.collect import Source
from svodka.errors import UsageError
from svodka.messages import Message
from svodka.workspace.config import change_sources, read_config
from svodka.workspace.errors import NotFound
from svodka.workspace.sources.health import masked_addresses, with_health
from svodka.workspace.store.database import Database


def add_sources(database: Database, sources: Iterable[Source]) -> tuple[list[Source], int]:
    """The sources as svodka.toml now has them, and how many were not there before."""
    wanted = {normal_address(source.url, strict=True): source for source in sources}
    with database.alone("settings"):
        known = {
            normal_address(source.url): source for source in read_config(database.folder).sources
        }
        new = [source for address, source in wanted.items() if address not in known]
        if new:
            change_sources(database.folder, add=new)
    return [known.get(address, source) for address, source in wanted.items()], len(new)


def remove_source(database: Database, url: str) -> None:
    """Remove the source with this address, masked address or label. Its articles stay."""
    with database.alone("settings"):
        sources = read_config(database.folder).sources
        named = [
            s.url
            for s in sources
            if (normal_address(s.url) or s.url) == (normal_address(url) or url)
        ]
        named = named or [
            full for full, masked in masked_addresses(sources).items() if masked == url
        ]
        if not named:
            with database.reading() as db:
                named = [s.url for s, _ in with_health(db, sources) if s.label == url]
        if not named:
            raise NotFound(Message("collect.not_a_source", source=Source(url).label))
        if len(named) > 1:
            raise NotFound(Message("collect.several_sources", source=Source(url).label))
        change_sources(database.folder, remove=named)
    with database.writing() as db:
        db.execute("DELETE FROM sources WHERE url = ?", named)


def normal_address(url: str, *, strict: bool = False) -> str:
    """The normal form of a typed address; for what is none, an empty string or an error."""
    from svodka.collect.addresses import FetchError, typed_address

    try:
        return str(typed_address(url)).rstrip("/")
    except FetchError as error:
        if strict:
            raise UsageError(
                Message("common.at", place=Source(url).label, problem=error.message)
            ) from None
        return ""
