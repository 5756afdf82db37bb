"""The command that starts the editor."""

import os
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import click

import svodka
from svodka.cli.app import app
from svodka.cli.language import say
from svodka.cli.workspace import workspace_option
from svodka.errors import import_extra
from svodka.messages import Message
from svodka.workspace.folder import is_workspace
from svodka.workspace.schedule import MINUTES_A_WEEK


@app.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--allow-host", "names", metavar="NAME", multiple=True)
@click.option("--every", type=click.IntRange(1, MINUTES_A_WEEK), metavar="MINUTES")
@workspace_option
def serve(
    port: int, host: str, names: tuple[str, ...], every: int | None, workspace: Path | None
) -> None:
    for module in ("fastapi", "python_multipart", "uvicorn"):
        import_extra(module, "web", Message("web.the_editor"))
    from svodka.web.app import create_app
    from svodka.web.server import PASSWORD_VARIABLE, Access, address_of, listen, server_for

    access = Access(host, names, os.environ.get(PASSWORD_VARIABLE, ""))
    folder = workspace or Path()
    with listen(access, port) as listener, suppress(KeyboardInterrupt):
        is_new = not is_workspace(folder)
        opened = svodka.Workspace.init(folder)
        if is_new:
            say(Message("web.made_workspace", folder=opened.folder))
        editor = create_app(opened, access, timedelta(minutes=every) if every else None)
        say(Message("web.serving", address=address_of(listener, access)))
        server_for(editor).run([listener])
