"""English lemmas from simplemma's dictionary."""

from bisect import bisect_left
from contextlib import suppress
from functools import cache

from svodka.errors import OutputError
from svodka.files import atomic
from svodka.text.flags import Form


def look_up(form: str) -> tuple[tuple[str, ...], int]:
    """The plausible lemmas of a folded form, likeliest first, and its flags."""
    lemma = _lemma_of(form)
    if lemma is None:
        return (form,), Form.PROPER if _lemma_of(form.capitalize()) else Form.UNKNOWN
    folded = lemma.lower()
    return (folded,) if folded == form else (folded, form), Form.PROPER * (folded != lemma)


def _lemma_of(form: str) -> str | None:
    entries, key = _entries(), f"{form}\t"
    entry = entries[bisect_left(entries, key, hi=len(entries) - 1)]
    return entry[len(key) :] if entry.startswith(key) else None


@cache
def _entries() -> list[str]:
    """Each form, a tab and its lemma, sorted.

    Unpacking the dictionary takes longer than a small digest, so the user's cache keeps a copy.
    """
    from importlib.metadata import version

    from platformdirs import user_cache_path

    path = user_cache_path("svodka") / f"english-{version('simplemma')}.txt"
    with suppress(OSError):
        return path.read_text(encoding="utf-8").split("\n")

    from simplemma.strategies import DefaultDictionaryFactory

    entries = sorted(map("\t".join, DefaultDictionaryFactory().get_dictionary("en").items()))
    with suppress(OSError, OutputError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with atomic(path) as draft:
            draft.write_text("\n".join(entries), encoding="utf-8")
    return entries
