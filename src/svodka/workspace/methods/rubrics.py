"""Reading, trying out and saving a workspace's rubrics."""

from collections.abc import Mapping, Sequence
from typing import Any

from svodka.workspace.folder import RUBRICS, read_text
from svodka.workspace.methods.base import Base
from svodka.workspace.views import (
    SearchPage,
)


class Rubrics(Base):
    def read_rubrics(self) -> str:
        """The text of rubrics.toml."""
        return read_text(self.folder / RUBRICS)

    def save_rubrics(self, text: str, *, previous: str | None = None) -> None:
        """Replace rubrics.toml, if `text` is valid and the file still reads as `previous`."""
        from svodka.workspace import rubric_editing

        rubric_editing.save(self._context, text, previous)

    def rubrics(self) -> list[dict[str, Any]]:
        """The `[[rubric]]` tables of the file as they are written, with nested ones in `rubric`."""
        from svodka.workspace import rubric_editing

        return rubric_editing.tables_of(self.read_rubrics())

    def set_rubrics(
        self, rubrics: Sequence[Mapping[str, Any]], *, previous: str | None = None
    ) -> None:
        """Like `save_rubrics`, from tables. The file's comments stay."""
        from svodka.workspace import rubric_editing

        self.save_rubrics(rubric_editing.text_of(rubrics, self.read_rubrics()), previous=previous)

    def preview_rubric(
        self, tables: Sequence[Mapping[str, Any]], *, limit: int = 20, exact: bool = False
    ) -> SearchPage:
        """What a rubric matches in the draft. `tables` are its parents' and then its own."""
        from svodka.workspace import rubric_editing
        from svodka.workspace.search import Search

        query = rubric_editing.query_of(tables)
        with self._database.reading() as db:
            return Search(db, query, self.timezone, due=True).page(limit, None, exact)
