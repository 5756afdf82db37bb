"""Running a poll from ordinary code, even in a thread that already has an event loop."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, TypeVar

Result = TypeVar("Result")

# On Windows, Ctrl+C does not end a wait, and is noticed only after it.
_WAIT_SECONDS = 0.2


class Caller(Executor):
    """Runs the caller's callbacks in the caller's thread, where its SQLite connection lives."""

    def __init__(self) -> None:
        self._calls: SimpleQueue[Callable[[], None] | None] = SimpleQueue()

    def submit(
        self, function: Callable[..., Result], /, *args: Any, **named: Any
    ) -> Future[Result]:
        future: Future[Result] = Future()

        def call() -> None:
            if future.set_running_or_notify_cancel():
                future.set_result(function(*args, **named))

        self._calls.put(call)
        return future

    def ask(self, function: Callable[..., Result], *args: Any) -> Awaitable[Result]:
        return asyncio.wrap_future(self.submit(function, *args))

    def serve(self, work: Coroutine[Any, Any, Result]) -> Result:
        """Run `work` in a thread of its own, and its callbacks here until it ends."""
        loop = asyncio.new_event_loop()
        task = loop.create_task(work)
        thread = Thread(target=partial(self._run, loop, task), daemon=True)
        thread.start()
        try:
            while call := self._next_call():
                call()
        finally:
            # Does nothing unless Ctrl+C or a callback's error has brought us here.
            loop.call_soon_threadsafe(task.cancel)
            thread.join()
            loop.close()
        return task.result()

    def _next_call(self) -> Callable[[], None] | None:
        while True:
            with suppress(Empty):
                return self._calls.get(timeout=_WAIT_SECONDS)

    def _run(self, loop: asyncio.AbstractEventLoop, task: asyncio.Task[Any]) -> None:
        with suppress(BaseException):
            loop.run_until_complete(task)
        if unfinished := asyncio.all_tasks(loop):
            for other in unfinished:
                other.cancel()
            loop.run_until_complete(asyncio.wait(unfinished))
        self._calls.put(None)
