"""What goes into a poll, and what comes out of it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from svodka.collect.identity import Found
from svodka.report import Report

_LOGIN = re.compile(r"(?<=://)[^/?#]*@")
_SECRET = re.compile(r"([?&][\w-]*(?:token|key|secret|pass|auth|sig)[\w-]*=)[^&#]*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Source:
    """A feed, a list of feeds, a sitemap, a Telegram channel, a site or one article."""

    url: str
    title: str = ""
    # The address of the online list that named this source. The user typed that address and
    # not `url`, so only that host is trusted.
    via: str | None = None
    # `Polled.state` of the last poll: plain JSON values.
    state: Mapping[str, Any] = field(default_factory=dict, hash=False, repr=False)

    @property
    def label(self) -> str:
        """The address without passwords and tokens, fit to be shown in a digest."""
        return without_secrets(self.url)


@dataclass(frozen=True, slots=True)
class Polled:
    source: Source
    # To be stored in the same transaction as `found`, or else the next poll would skip them.
    state: Mapping[str, Any] = field(hash=False, repr=False)
    # What is new or edited since the last poll. There may be some in spite of an error.
    found: tuple[Found, ...] = ()
    title: str = ""
    error: str | None = None
    # Nothing new has appeared for `Limits.stale_days`.
    stale: bool = False
    # A feed has none of its entries of the last poll left, so some were probably missed.
    overflowed: bool = False
    # Pages that were not fetched this time. The next poll asks for them again.
    waiting: int = 0
    # Entries and pages that gave no article, and warnings.
    report: Report = field(default_factory=Report, hash=False)
    # If the address is that of an OPML list: its sources, which are not polled yet.
    listed: tuple[Source, ...] = ()
    # The address is that of one article, so there is no point in polling it again.
    single: bool = False


def without_secrets(url: str) -> str:
    return _SECRET.sub(r"\1…", _LOGIN.sub("", url))
