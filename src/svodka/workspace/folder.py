"""The files of a workspace that people read and edit."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import tzinfo
from pathlib import Path
from typing import TYPE_CHECKING

from svodka.errors import InputError, OutputError, UsageError
from svodka.files import atomic
from svodka.messages import Message

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

SETTINGS = "svodka.toml"
RUBRICS = "rubrics.toml"
OBJECTS = "objects.toml"
EXAMPLES = "rubric-examples.jsonl"

_NEW_FOLDER = Path(__file__).parent / "new_folder"


def is_workspace(folder: Path) -> bool:
    return (folder / SETTINGS).is_file()


def written_zone(folder: Path) -> str | None:
    """The time zone of the workspace in this folder, if there is one."""
    if not is_workspace(folder):
        return None
    from svodka.readers.settings.toml_tables import read_toml

    table = read_toml(folder / SETTINGS)
    return next((str(zone) for key, zone in table.items() if key.lower() == "timezone"), None)


def create_folder(folder: Path, title: str | None, zone: tzinfo) -> None:
    """Add the files that are missing. svodka.toml comes last, as it marks a workspace."""
    from svodka.codec import zone_name

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        problem = Message("workspace.cannot_make_folder", folder=folder, cause=error.strerror)
        raise OutputError(problem) from error
    if not (folder / RUBRICS).exists():
        write_text(folder / RUBRICS, read_text(_NEW_FOLDER / RUBRICS))
    if not is_workspace(folder):
        with editing(_NEW_FOLDER / SETTINGS, folder / SETTINGS) as document:
            document["timezone"] = zone_name(zone)
            document["title"] = title or ""


@contextmanager
def editing(path: Path, target: Path | None = None) -> Iterator["TOMLDocument"]:
    """Change a TOML file, and keep its comments and layout."""
    import tomlkit

    from svodka.readers.settings.toml_tables import tidied, toml_fault
    from svodka.workspace.toml_editing import with_lost_comments

    try:
        # Writing back a wrongly guessed encoding would spoil the file for good.
        old = tidied(path.read_bytes().decode("utf-8-sig"))
        document = tomlkit.parse(old)
    except UnicodeDecodeError as error:
        raise InputError(Message("workspace.not_utf8", path=path)) from error
    except tomlkit.exceptions.TOMLKitError as error:
        raise UsageError(
            Message("workspace.not_toml", path=path, cause=toml_fault(error))
        ) from error
    yield document
    write_text(target or path, with_lost_comments(tomlkit.dumps(document), old))


def read_text(path: Path) -> str:
    """The text of a file, or an empty one if there is no such file."""
    from svodka.decoding import decode

    try:
        return decode(path.read_bytes()).replace("\r\n", "\n")
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise InputError(Message("common.at", place=path, problem=error.strerror)) from error


def file_state(path: Path) -> object:
    """A value that changes when the file is saved, and that is None if there is no such file."""
    if not path.exists():
        return None
    status = path.stat()
    return status.st_mtime_ns, status.st_size


def write_text(path: Path, text: str) -> None:
    with atomic(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace")
