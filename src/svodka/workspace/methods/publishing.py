"""Writing a workspace's draft to files, publishing it, and sending editions."""

from collections.abc import Sequence
from typing import Unpack

from svodka.pipeline.calls import public
from svodka.pipeline.digest_options import DigestOptions
from svodka.pipeline.documents import Document, File
from svodka.results import Rows
from svodka.workspace.methods.base import Base
from svodka.workspace.publish.editions import list_editions
from svodka.workspace.views import (
    Delivery,
    Edition,
)

Outputs = File | Sequence[File]


class Publishing(Base):
    @public
    def digest(
        self,
        output: Outputs = (),
        *,
        template: File | None = None,
        wait: bool = True,
        **options: Unpack[DigestOptions],
    ) -> Document:
        """Write the edited draft to the `output` files, and return it; see `svodka.digest`.

        With `since` it has all of that period, published or not. Without `wait`, a running update
        is not waited for, and the stored draft is taken.
        """
        from svodka.workspace.publish import documents

        return documents.Job.of(self._context, output, template, options).write_draft(wait)

    @public
    def publish(
        self,
        output: Outputs = (),
        *,
        template: File | None = None,
        send: bool = False,
        version: str | None = None,
        **options: Unpack[DigestOptions],
    ) -> Document:
        """Like `digest`, and record the draft as the next edition; if anything fails, do neither.

        If there is no news since today's edition, that one is returned and none is recorded.
        `send` sends it. With the `version` of a `Draft`, a draft that has changed is refused.
        """
        from svodka.workspace.publish import documents

        return documents.Job.of(self._context, output, template, options).publish(send, version)

    def editions(self) -> Rows[Edition]:
        """The published editions, the latest first."""
        with self._database.reading() as db:
            return Rows(list_editions(db, self.timezone))

    @public
    def edition(
        self, number: int | str = "last", output: Outputs = (), *, template: File | None = None
    ) -> Document:
        """Write a published edition to the `output` files exactly as it was, and return it."""
        from svodka.workspace.publish import documents

        return documents.Job.of(self._context, output, template, {}).write_edition(number)

    @public
    def send(
        self, edition: int | str | None = None, *, again: bool = False, template: File | None = None
    ) -> Rows[Delivery]:
        """Send an edition, by default the last, to those who lack it or, with `again`, to all.

        Earlier sendings are finished too. Returns a row for each message that was sent.
        """
        from svodka.workspace.publish import documents

        return documents.send(self._context, edition, again, template)
