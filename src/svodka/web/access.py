"""Who may reach the editor: under which host names, from which pages, with which password."""

import base64
import hmac
import ipaddress
import re
import socket
from dataclasses import dataclass, field

from svodka.errors import UsageError
from svodka.hosts import is_loopback

PASSWORD_VARIABLE = "SVODKA_PASSWORD"
SHORTEST_PASSWORD = 8

_HOST_HEADER = re.compile(r"(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d{1,5})?", re.ASCII)


@dataclass(frozen=True)
class Access:
    """Cannot be made open to other machines and without a password at once."""

    host: str = "127.0.0.1"
    # Further names that the editor answers to, such as that of a reverse proxy.
    names: tuple[str, ...] = ()
    password: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        public = [name for name in (self.host, *self.names) if not is_loopback(name)]
        if public and len(self.password) < SHORTEST_PASSWORD:
            raise UsageError(
                f"other machines could reach the editor at {public[0] or 'every address'}: set "
                f"{PASSWORD_VARIABLE} to a password of {SHORTEST_PASSWORD} characters or more"
            )

    @property
    def listens_everywhere(self) -> bool:
        address = _address(self.host)
        return not self.host or (address is not None and address.is_unspecified)

    def knows_host(self, header: str) -> bool:
        """A site that points its own name at this machine (DNS rebinding) must get nothing."""
        match = _HOST_HEADER.fullmatch(header.lower())
        if not match:
            return False
        name = match[1] or match[2]
        if is_loopback(name) or name in (own.lower() for own in (self.host, *self.names)):
            return True
        is_this_machine = _address(name) is not None or name == socket.gethostname().lower()
        return self.listens_everywhere and is_this_machine

    def knows_password(self, authorization: str) -> bool:
        """HTTP Basic (RFC 7617), with any user name."""
        scheme, _, encoded = authorization.partition(" ")
        try:
            given = base64.b64decode(encoded).partition(b":")[2]
        except ValueError:
            return False
        return scheme.lower() == "basic" and hmac.compare_digest(given, self.password.encode())


def is_foreign_origin(origin: str | None, fetch_site: str | None, host: str) -> bool:
    """A script sends neither header; a browser sends them, and no page can change them."""
    if origin is not None:
        return origin.lower() not in (f"http://{host.lower()}", f"https://{host.lower()}")
    return fetch_site not in (None, "same-origin", "none")


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
