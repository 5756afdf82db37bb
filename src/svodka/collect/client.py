"""One HTTP request: the connections, proxies and certificates that all sources share."""

import ssl
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL

from svodka.collect.addresses import Failure, host_of
from svodka.collect.guard import Guard
from svodka.collect.settings import Limits, World
from svodka.hosts import tls_context
from svodka.readers.limits import too_large

AGENT = "Svodka"
_HEADERS = {"User-Agent": f"Mozilla/5.0 (compatible; {AGENT}; news digest)"}
_GZIP = b"\x1f\x8b"
_MEDIA = ("image/", "video/", "audio/", "font/", "application/pdf", "application/zip")
# Some sites send policies and cookies longer than aiohttp's 8 KiB.
_LONGEST_HEADER = 2**16


class Dropped(Failure):
    """The connection broke, which may not happen again."""


@dataclass(frozen=True, slots=True)
class Answer:
    url: URL
    status: int
    headers: Mapping[str, str]
    # Read only on success.
    body: bytes = b""


class Client:
    def __init__(self, limits: Limits, world: World) -> None:
        self.guard = Guard(world, limits.concurrency)
        self._size = limits.size
        self._proxies = getproxies()
        # Without trust_env, which would also offer the default login of .netrc to every host.
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=self.guard, limit=0, keepalive_timeout=3),
            headers=_HEADERS,
            timeout=aiohttp.ClientTimeout(),
            max_field_size=_LONGEST_HEADER,
        )

    async def close(self) -> None:
        await self._session.close()
        await self.guard.close()

    async def request(self, url: URL, headers: Mapping[str, str], head: int) -> Answer:
        """Ask once and follow no redirect. With `head`, stop after that many bytes."""
        try:
            async with self._session.get(
                url,
                headers=headers,
                allow_redirects=False,
                proxy=self._proxy_for(url),
                ssl=self._certificates if url.scheme == "https" else True,
            ) as response:
                body = await self._read(response, head) if response.status // 100 == 2 else b""
                return Answer(url.with_user(None), response.status, response.headers, body)
        except aiohttp.ClientConnectorCertificateError as error:
            raise Failure(
                f"the certificate of {url.host} is not trusted; "
                "SSL_CERT_FILE can name a file with its authority"
            ) from error
        except aiohttp.ClientConnectorDNSError as error:
            raise Failure(f"cannot find the host {error.host}") from error
        except aiohttp.ClientHttpProxyError as error:
            raise Failure(f"the proxy answered HTTP {error.status}") from error
        except aiohttp.ClientProxyConnectionError as error:
            raise Failure(f"cannot connect to the proxy {error.host}") from error
        except aiohttp.ClientConnectorError as error:
            raise Failure(f"cannot connect to {host_of(url)}") from error
        except (aiohttp.ClientConnectionError, aiohttp.ClientPayloadError) as error:
            raise Dropped("the answer was cut off or damaged") from error
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, ValueError) as error:
            raise Failure("the answer is not valid HTTP") from error

    async def _read(self, response: aiohttp.ClientResponse, head: int) -> bytes:
        if not head and response.content_type.startswith(_MEDIA):
            raise Failure(f"not a page or a feed but {response.content_type}", lasting=True)
        most = head or self._size
        body = bytearray()
        while len(body) <= most and (chunk := await response.content.readany()):
            body += chunk
        # Judged by content: many a sitemap.xml.gz is plain XML, and the other way round.
        if body.startswith(_GZIP) and len(body) <= most:
            try:
                body = bytearray(zlib.decompressobj(wbits=31).decompress(body, most + 1))
            except zlib.error as error:
                raise Failure("the answer is a damaged gzip file") from error
        if len(body) > most and not head:
            raise Failure(too_large("the answer", most), lasting=True)
        return bytes(memoryview(body)[:most])

    def _proxy_for(self, url: URL) -> str | None:
        proxy = self._proxies.get(url.scheme) or self._proxies.get("all")
        if not proxy or proxy_bypass(host_of(url)):
            return None
        if "://" not in proxy:
            return f"http://{proxy}"
        if not proxy.lower().startswith(("http://", "https://")):
            raise Failure(f"a {proxy.partition(':')[0]} proxy is set; only HTTP proxies work")
        return proxy

    @cached_property
    def _certificates(self) -> ssl.SSLContext:
        try:
            return tls_context()
        except OSError as error:
            raise Failure(str(error)) from error
