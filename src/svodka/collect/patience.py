"""The time that one source may waste: one deadline for all its slow answers and retries."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic

from svodka.collect.addresses import Failure

OUT_OF_TIME = "the time for this poll ran out"
# An answer within this share of the deadline is prompt, and costs nothing.
_PROMPT = 0.1


class Patience:
    def __init__(self, deadline: float, end: float) -> None:
        self.wasted = 0.0
        self._deadline = deadline
        self._end = end
        self._charged_until = 0.0

    @property
    def left(self) -> float:
        return self._deadline * (1 - _PROMPT) - self.wasted

    def check(self) -> None:
        if self.left <= 0:
            raise Failure(f"timed out: slow answers took the {self._deadline:g} s allowed")

    @asynccontextmanager
    async def waiting(self) -> AsyncIterator[None]:
        """Limit a wait for the network, and charge its late part."""
        self.check()
        start = monotonic()
        late_from = start + self._deadline * _PROMPT
        end = min(late_from + self.left, self._end)
        try:
            async with asyncio.timeout(end - start):
                yield
        except TimeoutError as error:
            self.wasted = self._deadline
            if end == self._end:
                raise Failure(OUT_OF_TIME) from error
            raise Failure(f"timed out: no full answer in {self._deadline:g} s") from error
        finally:
            # The late part counts twice, up to the whole wait: else each of many slow answers
            # would get its prompt share for nothing.
            self._charge(max(start, late_from - (monotonic() - late_from)))

    async def sleep(self, seconds: float) -> None:
        start = monotonic()
        await asyncio.sleep(seconds)
        self._charge(start)

    def _charge(self, since: float) -> None:
        # Requests that are late together are charged once.
        now = monotonic()
        if (late := now - max(since, self._charged_until)) > 0:
            self.wasted += late
            self._charged_until = now
