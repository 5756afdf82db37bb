"""Web addresses, as users type them and as content links to them."""

import re
from contextlib import suppress

from yarl import URL

_LONGEST = 4096
# t.me/name shows no posts without the application; t.me/s/name does.
_CHANNEL = re.compile(r"(?:@|(?:https?://)?(?:t|telegram)\.me/)(\w{4,})/?", re.IGNORECASE)
# A Windows path, whose drive would pass for a host.
_DRIVE = re.compile(r"[A-Za-z]:[\\/]")


class Failure(Exception):
    """An address gave nothing. Whoever catches this adds the source's name."""

    def __init__(self, cause: str, *, lasting: bool = False) -> None:
        super().__init__(cause)
        # Asking again would give the same.
        self.lasting = lasting


def web_address(link: str, base: URL | None = None) -> URL | None:
    """The link as an absolute http(s) address without a fragment or a login, if it is one."""
    with suppress(ValueError):
        url = base.join(URL(link.strip())) if base else URL(link.strip())
        if url.scheme in ("http", "https") and url.host and url.port and len(link) <= _LONGEST:
            return url.with_fragment(None).with_user(None)
    return None


def typed_address(text: str) -> URL:
    """Read an address as people write it. Unlike a link, it may hold a login."""
    text = text.strip()
    if channel := _CHANNEL.fullmatch(text):
        text = f"https://t.me/s/{channel[1]}"
    text = re.sub(r"(?i)^feed:(?://)?", "", text)
    if "://" not in text and not _DRIVE.match(text):
        text = f"https://{text}"
    if not web_address(text):
        raise Failure("not an http or https address", lasting=True)
    return URL(text).with_fragment(None)


def host_of(url: URL) -> str:
    """The host, with its port if that is unusual: another port is another service."""
    return f"{url.raw_host}" if url.is_default_port() else f"{url.raw_host}:{url.port}"


def same_site(one: URL, other: URL) -> bool:
    return host_of(one).removeprefix("www.") == host_of(other).removeprefix("www.")
