"""Dates that are stored as one number."""

from datetime import UTC, datetime, timedelta, tzinfo

# The ranges do not overlap, so a number has one reading.
_SPREADSHEET_DAYS = (20_000, 80_000)  # 1954 to 2119
_DAY_DIGITS = (1900_01_01, 2100_01_01)
_UNIX_SECONDS = (3e8, 4.2e9)  # 1979 to 2103
_SECOND_DIGITS = (1900_01_01_000000, 2100_01_01_000000)


def date_from_number(number: float, zone: tzinfo) -> datetime | None:
    """Read Unix time in seconds to nanoseconds, a spreadsheet's day number, or 20261005[073000]."""
    if _SPREADSHEET_DAYS[0] <= number < _SPREADSHEET_DAYS[1]:
        return datetime(1899, 12, 30, tzinfo=zone) + timedelta(seconds=round(number * 86400))
    for first, last in (_DAY_DIGITS, _SECOND_DIGITS):
        if first <= number < last:
            digits = f"{int(number):0<14}"
            try:
                return datetime.fromisoformat(f"{digits[:8]}T{digits[8:]}").replace(tzinfo=zone)
            except ValueError:
                return None
    for per_second in (1, 1e3, 1e6, 1e9):
        if _UNIX_SECONDS[0] * per_second <= number < _UNIX_SECONDS[1] * per_second:
            return datetime.fromtimestamp(number / per_second, UTC)
    return None
