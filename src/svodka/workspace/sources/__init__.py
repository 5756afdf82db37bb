"""The sources of a workspace: listing and polling them, and their health."""

from svodka.workspace.sources.format_1 import mark_former_readings
from svodka.workspace.sources.health import check_any_works, failed_sources, health_of
from svodka.workspace.sources.listing import add_sources, remove_source
from svodka.workspace.sources.polling import Collection

__all__ = [
    "Collection",
    "add_sources",
    "check_any_works",
    "failed_sources",
    "health_of",
    "mark_former_readings",
    "remove_source",
]
