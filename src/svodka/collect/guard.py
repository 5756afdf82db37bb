"""Keeping links and redirects found in content away from the user's own network."""

import asyncio
import ipaddress
import re
import socket
from concurrent.futures import ThreadPoolExecutor

from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from svodka.collect.addresses import Failure, host_of
from svodka.collect.settings import World

# Spellings such as 2130706433 and 0x7f.1, which a proxy may read otherwise than we do.
_NUMERIC = re.compile(r"(?:^|\.)(?:\d+|0x[0-9a-f]*)\.*$")


class Guard(AbstractResolver):
    """Resolves each name once, so the addresses judged are the addresses connected to."""

    def __init__(self, world: World, threads: int) -> None:
        self._world = world
        self._lookups: dict[str, asyncio.Future[list[str]]] = {}
        # A look-up cannot be interrupted, so dead names need threads to spare.
        self._threads = ThreadPoolExecutor(threads)

    async def admit(self, url: URL, trusted: URL) -> None:
        """Raise Failure unless `url` is on the trusted host or at public addresses only."""
        if host_of(url) == host_of(trusted):
            return
        try:
            addresses = await self._addresses(url.raw_host or "")
        except OSError as error:
            raise Failure(f"cannot find the host {url.host}") from error
        if not all(map(self._world.is_public, addresses)):
            raise Failure(f"refused to go to {host_of(url)}: not a public address", lasting=True)

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST | socket.AI_NUMERICSERV,
            )
            for address in await self._addresses(host)
        ]

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _addresses(self, host: str) -> list[str]:
        if host not in self._lookups:
            loop = asyncio.get_running_loop()
            self._lookups[host] = loop.run_in_executor(self._threads, self._look_up, host)
        if addresses := await asyncio.shield(self._lookups[host]):
            return addresses
        raise OSError(f"no address for {host}")

    def _look_up(self, host: str) -> list[str]:
        try:
            if ":" in host or _NUMERIC.search(host):
                return [str(ipaddress.ip_address(host))]
            return list(self._world.resolve(host))
        except (OSError, ValueError):
            return []
