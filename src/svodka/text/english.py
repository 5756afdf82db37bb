"""English lemmas from simplemma's dictionary."""

from collections.abc import Mapping
from functools import cache

from svodka.text.flags import Form


@cache
def _dictionary() -> Mapping[str, str]:
    from simplemma.strategies import DefaultDictionaryFactory

    return DefaultDictionaryFactory().get_dictionary("en")


def look_up(form: str) -> tuple[tuple[str, ...], int]:
    """The plausible lemmas of a folded form, likeliest first, and its flags."""
    dictionary = _dictionary()
    lemma = dictionary.get(form)
    if lemma is None:
        return (form,), Form.PROPER if form.capitalize() in dictionary else Form.UNKNOWN
    folded = lemma.lower()
    return (folded,) if folded == form else (folded, form), Form.PROPER * (folded != lemma)
