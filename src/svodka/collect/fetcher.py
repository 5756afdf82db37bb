"""The requests of one source: guarded, paced, retried, redirected and kept to a deadline."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from time import monotonic

from yarl import URL

from svodka.collect.addresses import Failure, host_of, web_address
from svodka.collect.client import Answer, Client, Dropped
from svodka.collect.hosts import ROBOTS_BYTES, Host, Robots
from svodka.collect.patience import Patience
from svodka.collect.settings import Limits, World
from svodka.dates import parse_date

_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_MOST_REDIRECTS = 10
# RFC 9309, 2.3.1.2.
_MOST_ROBOTS_REDIRECTS = 5
_PASSING_TROUBLE = frozenset({408, 429, 500, 502, 503, 504})
# As shares of the deadline: the waits before the second and the third attempt, and the
# longest Retry-After that is waited out rather than left for the next poll.
_BACK_OFF = (0.025, 0.075)
_SHORT_PAUSE = 0.15
_LONGEST_PAUSE = timedelta(days=7).total_seconds()


class Network:
    """What the sources of one poll share."""

    def __init__(self, limits: Limits, world: World) -> None:
        self.limits = limits
        self.clock = world.clock
        self.client = Client(limits, world)
        self.hosts: dict[str, Host] = defaultdict(lambda: Host(1 / limits.rate))
        self.slots = asyncio.Semaphore(limits.concurrency)
        self.end = monotonic() + limits.total


class Fetcher:
    def __init__(self, network: Network, trusted: URL, pauses: dict[str, str]) -> None:
        self._network = network
        self._trusted = trusted
        # From a host to the time before which it asked not to be called. Updated in place.
        self._pauses = pauses
        self._lanes = asyncio.Semaphore(network.limits.per_source)
        self._patience = Patience(network.limits.deadline, network.end)
        self._robots: dict[URL, Robots | Failure] = {}

    async def get(self, url: URL, headers: Mapping[str, str] | None = None) -> Answer:
        """A successful answer, or 304 if `headers` make the request conditional."""
        async with self._lanes:
            for _ in range(_MOST_REDIRECTS + 1):
                (await self.robots(url)).check(url)
                answer = await self._insist(url, headers or {})
                if answer.status not in _REDIRECTS:
                    break
                url = _redirected(answer)
            else:
                raise Failure("too many redirects", lasting=True)
        status = answer.status
        if status // 100 == 2 or (status == 304 and headers):
            return answer
        raise Failure(f"HTTP {status}", lasting=status < 500 and status not in _PASSING_TROUBLE)

    async def robots(self, url: URL) -> Robots:
        self._check_pause(url)
        origin = url.origin()
        if origin not in self._robots:
            await self._admit(url)
            host = self._network.hosts[host_of(url)]
            if url.scheme not in host.robots:
                # Other sources will wait for it too, so it gets a deadline of its own.
                reader = Fetcher(self._network, self._trusted, self._pauses)
                host.robots[url.scheme] = asyncio.create_task(reader._read_robots(origin))
            outcome, wasted = await asyncio.shield(host.robots[url.scheme])
            if origin not in self._robots:
                self._robots[origin] = outcome
                self._patience.wasted += wasted
            if isinstance(outcome, Robots):
                host.interval = max(host.interval, outcome.delay)
        rules = self._robots[origin]
        if isinstance(rules, Failure):
            raise Failure(f"{rules} (asking for robots.txt)")
        return rules

    async def _read_robots(self, origin: URL) -> tuple[Robots | Failure, float]:
        """RFC 9309, 2.3.1: a missing file allows all, and an unreachable one forbids all."""
        url = origin / "robots.txt"
        try:
            for _ in range(_MOST_ROBOTS_REDIRECTS + 1):
                await self._admit(url)
                answer = await self._insist(url, {}, ROBOTS_BYTES)
                if answer.status not in _REDIRECTS:
                    break
                url = _redirected(answer)
            if answer.status >= 500:
                raise Failure(f"HTTP {answer.status}")
        except Failure as failure:
            return failure, self._patience.wasted
        return Robots(answer.body), self._patience.wasted

    async def _admit(self, url: URL) -> None:
        async with self._patience.waiting():
            await self._network.client.guard.admit(url, self._trusted)

    async def _insist(self, url: URL, headers: Mapping[str, str], head: int = 0) -> Answer:
        """Ask up to three times, while the trouble may pass and there is patience left."""
        deadline = self._network.limits.deadline
        for share in _BACK_OFF:
            pause = 0.0
            try:
                answer = await self._request(url, headers, head)
            except Dropped:
                if deadline * share >= self._patience.left:
                    raise
            else:
                pause = _pause_asked(answer, self._network.clock())
                bearable = min(deadline * _SHORT_PAUSE, self._patience.left)
                if answer.status not in _PASSING_TROUBLE or max(pause, deadline * share) > bearable:
                    break
                self._network.hosts[host_of(url)].hold(pause)
            await self._patience.sleep(max(pause, deadline * share))
        else:
            answer = await self._request(url, headers, head)
        now = self._network.clock()
        if pause := _pause_asked(answer, now):
            until = now + timedelta(seconds=pause)
            self._pauses[host_of(url)] = until.isoformat()
            raise Failure(f"HTTP {answer.status}: {_pause_message(until)}")
        return answer

    async def _request(self, url: URL, headers: Mapping[str, str], head: int) -> Answer:
        network, trusted = self._network, self._trusted
        self._patience.check()
        # robots.txt sets the pace, so it does not wait for it.
        if not head:
            await network.hosts[host_of(url)].take_turn(network.end)
        self._check_pause(url)
        as_private = url.scheme in (trusted.scheme, "https")
        if trusted.user and host_of(url) == host_of(trusted) and as_private:
            url = url.with_user(trusted.user).with_password(trusted.password)
        async with network.slots, self._patience.waiting():
            return await network.client.request(url, headers, head)

    def _check_pause(self, url: URL) -> None:
        if paused := self._pauses.get(host_of(url)):
            until = datetime.fromisoformat(paused)
            if until > self._network.clock():
                raise Failure(_pause_message(until))
            del self._pauses[host_of(url)]


def _redirected(answer: Answer) -> URL:
    location = answer.headers.get("Location")
    if location and (url := web_address(location, answer.url)):
        return url
    raise Failure("refused a redirect that is not to an http or https address", lasting=True)


def _pause_asked(answer: Answer, now: datetime) -> float:
    """RFC 9110, 10.2.3: Retry-After is a number of seconds or a date."""
    if answer.status not in (429, 503):
        return 0
    value = answer.headers.get("Retry-After", "").strip()
    if value.isdecimal():
        return min(float(value), _LONGEST_PAUSE)
    until = parse_date(value, UTC) or now
    return min(max((until - now).total_seconds(), 0), _LONGEST_PAUSE)


def _pause_message(until: datetime) -> str:
    return f"the server asked not to be called before {until.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
