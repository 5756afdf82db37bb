"""Parsing answers while others are still being fetched."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from typing import ParamSpec, TypeVar

from svodka.workers import Workers

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Starting interpreters is repaid only in a long poll in which one thread has fallen behind.
_FEWEST_TASKS = 50
_BACKLOG = 6


class Extractor:
    """Works in one thread and, once that cannot keep up with the network, on all cores."""

    def __init__(self, workers: Workers, resources: ExitStack) -> None:
        self._workers = workers
        self._resources = resources
        self._pool: Executor = resources.enter_context(ThreadPoolExecutor(1))
        self._may_grow = workers.count > 1
        self._given = self._unfinished = 0

    async def run(
        self, parse: Callable[Arguments, Result], *args: Arguments.args, **named: Arguments.kwargs
    ) -> Result:
        self._given += 1
        self._unfinished += 1
        if self._may_grow and self._given > _FEWEST_TASKS and self._unfinished > _BACKLOG:
            self._pool = self._resources.enter_context(self._workers.process_pool())
            self._may_grow = False
        try:
            return await asyncio.wrap_future(self._pool.submit(parse, *args, **named))
        finally:
            self._unfinished -= 1
