"""The names of hosts."""

import ipaddress
import re
from contextlib import suppress

# urlsplit is several times slower, and this runs for every article.
_SITE = re.compile(r"(?:\w+:)?//(?:[^/?#]*@)?(?:www\.)?(\[[^\]]*\]|[^/?#:\s]+)", re.IGNORECASE)


def site_of(url: str | None) -> str | None:
    """A link's host in lower case, without a login, `www.` or a port."""
    match = _SITE.match(url or "")
    return match[1].lower() if match else None


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host.lower() == "localhost"
