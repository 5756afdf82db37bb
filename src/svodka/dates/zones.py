"""Time zones by name, abbreviation or offset."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from svodka.errors import UsageError
from svodka.messages import Message

# RFC 822's zones, and others that have one meaning in news. IST, for one, has three.
_HOURS = {
    **dict.fromkeys(("z", "ut", "utc", "gmt", "wet"), 0),
    **{"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7},
    **{"bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "msd": 4, "samt": 4, "yekt": 5},
    **{"omst": 6, "novt": 7, "krat": 7, "irkt": 8, "yakt": 9, "vlat": 10, "magt": 11, "pett": 12},
    **{"hkt": 8, "sgt": 8, "jst": 9, "kst": 9, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13},
    **{"met": 1, "mest": 2, "mez": 1, "mesz": 2, "west": 1, "hst": -10, "akst": -9, "akdt": -8},
    **{"awst": 8, "sast": 2, "wib": 7, "pkt": 5, "brt": -3, "uzt": 5, "almt": 5, "trt": 3},
}
_PLACES = {
    "msk": "Europe/Moscow",
    "мск": "Europe/Moscow",
    "et": "America/New_York",
    "ct": "America/Chicago",
    "pt": "America/Los_Angeles",
}
_NAME = "|".join(sorted([*_HOURS, *_PLACES], key=len, reverse=True))
# For lower-case text: "msk", "gmt+3", "мск+2", "+03:00", "-0500".
ZONE = rf"(?:(?:{_NAME})(?![^\W\d])(?: ?[+−-]\d\d?(?::?\d\d)?)?|[+−-]\d\d(?::?\d\d)?)(?!\d)"
_PARTS = re.compile(r"([^\W\d]*) ?(?:([+−-])(\d\d??)(?::?(\d\d))?)?")


@lru_cache(maxsize=256)
def written_zone(text: str) -> tzinfo | None:
    """The zone that a lower-case abbreviation, an offset, or the two together stand for."""
    match = _PARTS.fullmatch(text)
    if not match or not text:
        return None
    name, sign, hours, minutes = match.groups("")
    if name in _PLACES and not sign:
        return ZoneInfo(_PLACES[name])
    base = 3 if name in ("msk", "мск") else _HOURS.get(name or "utc")
    if base is None:
        return None
    shift = timedelta(hours=int(hours or 0), minutes=int(minutes or 0))
    offset = timedelta(hours=base) + (shift if sign == "+" else -shift)
    return timezone(offset) if abs(offset) <= timedelta(hours=14) else None


def resolve_zone(zone: str | tzinfo | None) -> tzinfo:
    """The zone called `Europe/Moscow`, `MSK` or `+03:00`; the machine's own for None."""
    if isinstance(zone, tzinfo):
        return zone
    if zone is None:
        return _machine_zone()
    name = str(zone).strip().lower()
    if name in ("utc", "etc/utc"):
        return UTC
    # Windows and macOS would find a zone's file in any case, and keep the name as it was typed.
    if zone == (name.title() if "/" in name else name.upper()):
        with suppress(ZoneInfoNotFoundError, ValueError, OSError):
            return ZoneInfo(zone)
    if found := written_zone(name):
        return found
    if key := _zone_keys().get(name):
        return ZoneInfo(key)
    raise UsageError(Message("readers.unknown_zone", zone=zone))


@cache
def _zone_keys() -> dict[str, str]:
    return {key.lower(): key for key in available_timezones()}


def _machine_zone() -> tzinfo:
    import tzlocal

    try:
        return tzlocal.get_localzone()
    except (LookupError, ValueError):
        # TZ may hold a POSIX rule such as MSK-3, which names no zone but gives an offset.
        return datetime.now().astimezone().tzinfo or UTC
