"""Wrong calls that an editor in the browser tells apart."""

from svodka.errors import UsageError


class NotFound(UsageError):
    """There is no such story, edit, edition, rubric or source."""


class Outdated(UsageError):
    """What the caller has seen has changed since."""
