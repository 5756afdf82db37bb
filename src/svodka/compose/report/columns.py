"""The tone and the reach that a monitoring service's export gives in its own columns."""

import re
from collections.abc import Collection
from functools import lru_cache

from svodka.about_us import Tone
from svodka.model import Article, column_key
from svodka.stages.rubrics.rubric import name_key

# Column names, in lower case and without spaces or signs, from the best to the worst.
_TONE_COLUMNS = (
    "тональность тональностьсообщения тональностьупоминания тональностьпубликации тон "
    "характерупоминания sentiment tone tonality"
)
_REACH_COLUMNS = (
    "охват охватаудитории потенциальныйохват охватизоткрытыхисточников аудитория аудиториясми "
    "просмотры reach potentialreach estimatedreach audience views"
)
_OBJECT_COLUMNS = "объект объектмониторинга object"
_TONES: dict[Tone, re.Pattern[str]] = {
    "negative": re.compile(r"(?:very |очень )?(?:нег|отриц|neg).*|[-−–—]1(?:[.,]0+)?|минус"),
    "neutral": re.compile(r"(?:нейтр|смеш|neu|mixed|balanced).*|0(?:[.,]0+)?"),
    "positive": re.compile(r"(?:very |очень )?(?:поз|полож|pos).*|\+?1(?:[.,]0+)?|плюс"),
}
_AMOUNT = re.compile(r"(\d{1,15}(?:[.,]\d{3})*)(?:[.,](\d{1,9}))?(?:(тыс|k|к)|(млн|m|м))?\.?")


def parse_tone(value: object) -> Tone | None:
    """The tone that a cell gives, as in «Негативная», "neg" or -1; None for any other value."""
    text = str(value).strip().lower()
    return next((tone for tone, pattern in _TONES.items() if pattern.fullmatch(text)), None)


def supplied_tone(article: Article, name: str, names: Collection[str]) -> Tone | None:
    """The input's tone towards the object `name`, unless the row is about another of `names`."""
    tone = parse_tone(_cell(article, _TONE_COLUMNS))
    if tone and (meant := _letters(str(_cell(article, _OBJECT_COLUMNS)))) != _letters(name):
        return None if any(_letters(other) == meant for other in names) else tone
    return tone


def supplied_reach(article: Article) -> int | None:
    """The number of readers that the input gives, as in 12400, «12 400» or «12,4 тыс.»."""
    value = _cell(article, _REACH_COLUMNS)
    text = f"{value:.0f}" if isinstance(value, float) else "".join(str(value).lower().split())
    if not (found := _AMOUNT.fullmatch(text)):
        return None
    whole, fraction, thousands, millions = found.groups()
    if (thousands or millions) and not fraction:
        # Before a unit, the three digits of «1,250 млн» are a fraction.
        whole, fraction = re.split("[.,]", f"{whole}.0")[:2]
    number = float(f"{re.sub('[.,]', '', whole)}.{fraction or 0}")
    return round(number * (1e6 if millions else 1e3 if thousands else 1))


def _cell(article: Article, columns: str) -> object:
    """The first filled cell among the columns, or else an empty string."""
    cells = (article.extra[name] for name in _among(tuple(article.extra), columns))
    return next((cell for cell in cells if cell is not None and cell != ""), "")


@lru_cache(maxsize=256)
def _among(header: tuple[str, ...], columns: str) -> list[str]:
    keys = {column_key(name): name for name in header}
    return [keys[column] for column in columns.split() if column in keys]


def _letters(name: str) -> str:
    """An object's name without signs. Unlike a column's, it keeps what is in brackets."""
    return "".join(filter(str.isalnum, name_key(name)))
