"""A digest and its map as the Python API returns them."""

import html
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from svodka.errors import UsageError, cannot_write
from svodka.files import atomic, check_not_input, check_writable
from svodka.messages import Message
from svodka.model import Digest
from svodka.pipeline.story_tables import Level, summary_rows
from svodka.render import check_digest_format, render_digest, write_digest
from svodka.results import losses_html
from svodka.run_report import Report

if TYPE_CHECKING:
    import pandas
    import polars

    from svodka.compose.map_layout import MapLayout

File = str | PathLike[str]


@dataclass(frozen=True, repr=False)
class Document(Digest):
    """A digest with the `report` of its run, which writes itself and shows in a notebook."""

    report: Report = field(default_factory=Report, compare=False)
    # Its number, if a workspace has published it.
    edition: int | None = None

    @classmethod
    def of(cls, digest: Digest, report: Report) -> Self:
        return cls(**{f.name: getattr(digest, f.name) for f in fields(Digest)}, report=report)

    def write(
        self, path: str | PathLike[str], *, template: str | PathLike[str] | None = None
    ) -> None:
        """Write the format that the suffix names; `template` is a DOCX to take styles from."""
        check_not_input([Path(path)], self.report.paths)
        styles = Path(template) if template else None
        write_digest(self, Path(path), template=styles, report=self.report, number=self.edition)

    def to_pandas(self, level: Level = "stories") -> "pandas.DataFrame":
        """A pandas frame with a row for each story or, with "storylines", for each storyline."""
        return summary_rows(self, level).to_pandas()

    def to_polars(self, level: Level = "stories") -> "polars.DataFrame":
        """A Polars frame with a row for each story or, with "storylines", for each storyline."""
        return summary_rows(self, level).to_polars()

    def __repr__(self) -> str:
        sections = ", ".join(f"{s.title} ({len(s.stories)})" for s in self.sections if s.stories)
        return f"<{self.title}: {sections}>"

    def _repr_html_(self) -> str:
        return framed(render_digest(self, ".html"), 40) + losses_html(self.report)


def framed(page: bytes, lines: int) -> str:
    """The page in a frame, which keeps its styles out of the notebook's."""
    source = html.escape(page.decode())
    return f'<iframe srcdoc="{source}" style="width:100%;height:{lines}em;border:0"></iframe>'


def as_paths(output: File | Sequence[File]) -> list[Path]:
    return [Path(path) for path in ([output] if isinstance(output, str | PathLike) else output)]


def output_paths(output: File | Sequence[File], template: File | None) -> list[Path]:
    """The paths of a digest's files, refused at once if they cannot be written."""
    paths = as_paths(output)
    for path in paths:
        check_digest_format(path, Path(template) if template else None)
        check_writable(path)
    return paths


@dataclass(frozen=True, repr=False)
class ThemeMap:
    """The map of a digest, which writes itself and shows in a notebook."""

    digest: Digest
    layout: "MapLayout"
    report: Report = field(default_factory=Report, compare=False)

    def write(self, path: File) -> None:
        """Write an .html or .svg file."""
        from svodka.render.map_page import render_map_html, render_map_svg

        (path,) = map_paths(path)
        render = render_map_svg if path.suffix.lower() == ".svg" else render_map_html
        check_not_input([path], self.report.paths)
        with atomic(path) as draft:
            draft.write_bytes(render(self.digest, self.layout))

    def __repr__(self) -> str:
        islands = ", ".join(f"{i.title} ({len(i.circles)})" for i in self.layout.islands)
        return f"<Map of {self.digest.title}: {islands}>"

    def _repr_html_(self) -> str:
        from svodka.render.map_page import render_map_html

        return framed(render_map_html(self.digest, self.layout), 56) + losses_html(self.report)


def map_paths(output: File | Sequence[File]) -> list[Path]:
    """The paths of a map's files, refused at once if they cannot be written."""
    paths = as_paths(output)
    for path in paths:
        if path.suffix.lower() not in (".html", ".svg"):
            raise UsageError(cannot_write(path, Message("digest.map_formats")))
        check_writable(path)
    return paths
