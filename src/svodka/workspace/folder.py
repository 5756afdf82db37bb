"""The files of a workspace that people read and edit."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING

from svodka.errors import InputError, OutputError, UsageError
from svodka.files import atomic

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

SETTINGS = "svodka.toml"
RUBRICS = "rubrics.toml"

_NEW_FOLDER = Path(__file__).parent / "new_folder"


def is_workspace(folder: Path) -> bool:
    return (folder / SETTINGS).is_file()


def written_zone(folder: Path) -> str | None:
    """The time zone of the workspace in this folder, if there is one."""
    if not is_workspace(folder):
        return None
    from svodka.readers.toml_tables import read_toml

    table = read_toml(folder / SETTINGS)
    return next((str(zone) for key, zone in table.items() if key.lower() == "timezone"), None)


def create_folder(folder: Path, title: str | None, zone: tzinfo) -> None:
    """Add the files that are missing. svodka.toml comes last, as it marks a workspace."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"cannot make the folder {folder}: {error.strerror}") from error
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

    try:
        # Writing back a wrongly guessed encoding would spoil the file for good.
        document = tomlkit.parse(path.read_text(encoding="utf-8-sig").replace("\u00a0", " "))
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: save it as UTF-8, so that Svodka can add to it") from error
    except tomlkit.exceptions.TOMLKitError as error:
        raise UsageError(f"{path}: not valid TOML: {error}") from error
    yield document
    write_text(target or path, tomlkit.dumps(document))


def read_text(path: Path) -> str:
    """Empty if there is no such file."""
    from svodka.decoding import decode

    try:
        return decode(path.read_bytes()).replace("\r\n", "\n")
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def write_text(path: Path, text: str) -> None:
    with atomic(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace")


def zone_name(zone: tzinfo) -> str:
    """A name that `resolve_zone` reads."""
    name = getattr(zone, "key", None)
    if name and name != "local":
        return str(name)
    offset = datetime.now(zone).isoformat(timespec="minutes")[-6:]
    return "UTC" if offset == "+00:00" else offset
