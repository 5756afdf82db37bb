"""What is owed to a host, whichever source leads to it: its robots.txt and its pace."""

import asyncio
import math
from dataclasses import dataclass, field
from time import monotonic

from protego import Protego
from yarl import URL

from svodka.collect.addresses import Failure
from svodka.collect.client import AGENT
from svodka.collect.patience import OUT_OF_TIME
from svodka.decoding import decode

# RFC 9309, 2.5.
ROBOTS_BYTES = 500 * 1024


class Robots:
    def __init__(self, data: bytes = b"") -> None:
        if len(data) >= ROBOTS_BYTES:
            # Half a rule would match more than the whole one.
            data = data[: max(data.rfind(b"\n"), data.rfind(b"\r"), 0)]
        self._rules = Protego.parse(decode(data))
        self.delay = self._rules.crawl_delay(AGENT) or 0.0
        self.sitemaps = list(self._rules.sitemaps)

    def check(self, url: URL) -> None:
        if not self._rules.can_fetch(str(url), AGENT):
            raise Failure("forbidden by robots.txt", lasting=True)


@dataclass
class Host:
    interval: float
    # For each scheme: its rules or why there are none, and the seconds wasted to learn that.
    robots: dict[str, asyncio.Task[tuple[Robots | Failure, float]]] = field(default_factory=dict)
    _next_turn: float = -math.inf

    async def take_turn(self, latest: float) -> None:
        now = monotonic()
        turn = max(now, self._next_turn)
        if turn >= latest:
            raise Failure(OUT_OF_TIME)
        self._next_turn = turn + self.interval
        if turn > now:
            await asyncio.sleep(turn - now)

    def hold(self, seconds: float) -> None:
        self._next_turn = max(self._next_turn, monotonic() + seconds)
