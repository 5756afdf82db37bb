"""The tones and roles of mentions that the user has corrected."""

from svodka.workspace.store.database import (
    Connection,
    Database,
    load_state,
    note_change,
    save_state,
)
from svodka.workspace.store.tones import save_corrections, stored_corrections

# An article's id and an object's name.
MentionKey = tuple[str, str]

_ROLES = "role_corrections"


def stored_roles(db: Connection) -> dict[MentionKey, bool]:
    """Whether the object is a main subject, for each mention whose role is corrected."""
    return {(id_, name): is_main for id_, name, is_main in load_state(db, _ROLES, [])}


def save_roles(db: Connection, roles: dict[MentionKey, bool]) -> None:
    save_state(db, _ROLES, [[*key, is_main] for key, is_main in roles.items()])
    # The draft opens with these mentions.
    note_change(db)


def rename_object(database: Database, old: str, new: str) -> None:
    """Keep an object's corrections under its new name."""

    def renamed(key: MentionKey) -> MentionKey:
        return (key[0], new) if key[1] == old else key

    with database.writing() as db:
        save_corrections(db, {renamed(key): tone for key, tone in stored_corrections(db).items()})
        save_roles(db, {renamed(key): is_main for key, is_main in stored_roles(db).items()})
