"""The account of a run: what was read, and what was dropped and why."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import tzinfo
from pathlib import Path
from typing import Any

from svodka.messages import Message

PLACES_KEPT = 5


class SvodkaWarning(UserWarning):
    """A call has skipped rows or has warnings; its result's `report` lists them."""


@dataclass
class InputRows:
    """What became of the rows of an input that is one frame or one list. They count from 1."""

    size: int = 0
    # The rows of a frame that are its header or stand above it. They are not counted.
    above: int = 0
    # The rows that gave articles, and the ids of those; a repeated row's is empty.
    kept: list[int] = field(default_factory=list)
    ids: list[str] | None = None
    # Why rows were skipped. A row that is neither here nor in `kept` was empty.
    reasons: dict[int, str] = field(default_factory=dict)
    # For a frame, the columns by which its rows are recognised, as the library's own series.
    key_columns: dict[Any, Any] | None = field(default=None, repr=False)


@dataclass
class Report:
    """What a run has read, skipped and warned of."""

    read: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    # The first few places for each reason, such as "news.csv, row 7: unclosed quote".
    places: dict[str, list[str]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    failed_sources: list[tuple[str, str]] = field(default_factory=list)
    # What `read` counts.
    unit: str = "article"
    # The files and folders that were given, which no result may be written over.
    paths: list[Path] = field(default_factory=list, compare=False, repr=False)
    # What `Rows.join` needs: the articles' ids, how they were read, and from which rows.
    ids: list[str] | None = field(default=None, compare=False, repr=False)
    zone: tzinfo | None = field(default=None, compare=False, repr=False)
    columns: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    input_rows: InputRows | None = field(default=None, compare=False, repr=False)

    def skip(self, reason: str, place: str) -> None:
        if self.input_rows and (number := _row_number(place)):
            self.input_rows.reasons[number] = reason
        self.skipped[reason] += 1
        places = self.places.setdefault(reason, [])
        if len(places) < PLACES_KEPT:
            places.append(place)

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def add(self, part: "Report", place: str = "") -> None:
        """Take over the skipped rows, the warnings and the paths of a part of the run."""
        self.paths += part.paths
        self.skipped += part.skipped
        for reason, places in part.places.items():
            self.places[reason] = (self.places.get(reason, []) + places)[:PLACES_KEPT]
        for warning in part.warnings:
            self.warn(Message("common.at", place=place, problem=warning) if place else warning)

    def details(self) -> list[str]:
        """A line for each reason to skip, each kept place, each failed source and each warning."""
        lines: list[str] = []
        for reason, count in self.skipped.most_common():
            lines.append(Message("common.skipped", reason=reason, count=count))
            lines += [Message("common.place", place=p) for p in self.places.get(reason, ())]
        lines += [
            Message("common.source_failed", source=s, cause=c) for s, c in self.failed_sources
        ]
        return lines + [Message("common.warning", text=text) for text in self.warnings]

    def __str__(self) -> str:
        noun = self.unit if self.read == 1 else f"{self.unit}s"
        counts = f"Read {self.read:,} {noun}, skipped {self.skipped.total():,}."
        return "\n".join([counts, *self.details()])


def _row_number(place: str) -> int | None:
    """The number in a place such as "frame 1, row 7", which a cause may follow."""
    arguments = getattr(place, "arguments", {})
    return _row_number(arguments["place"]) if "place" in arguments else arguments.get("number")
