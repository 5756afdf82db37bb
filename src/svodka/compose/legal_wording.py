"""How sources word a legal notice, such as a foreign-agent mark."""

import re

from svodka.text import readable
from svodka.text.base_forms import nominative_word

# Any notice holds a lemma that begins so, which finds the few sentences worth a closer look.
SIGNS = (
    *("иноагент", "агент", "экстремист", "террорист", "запре", "нежелательн"),
    *("agent", "extremist", "terrorist", "undesirable", "ban"),
)
_AGENT = r"иноагент|иностранн\w+ агент|foreign agent"
_BANNED = (
    r"запрещ[её]н\w* (?:в|на территории) (?:РФ|Росси)|(?:РФ|России) запрещ[её]н|banned in Russia"
)
_OUTLAW = r"экстремист|террорист|нежелательн|extremist|terrorist|undesirable"
_PARTICIPLE = r"(?:признан|внес[её]н|включ[её]н|объявлен|запрещ[её]н)"
_DECREE = (
    rf"{_PARTICIPLE}|признал|включил|\bвн[её]с\b|выполня\w+ функци|перечн|реестр"
    r"|designated|recogni[sz]ed|listed|labell?ed|banned"
)
_BODY = r"\w* (?:организац|движени|группировк|organi[sz]ation|group)"

_FLAGS = re.IGNORECASE | re.DOTALL
_STATUS = re.compile(f"{_AGENT}|{_BANNED}|{_OUTLAW}", _FLAGS)
_DECREED = re.compile(_DECREE, _FLAGS)
_LABEL = re.compile(f"{_AGENT}|(?:{_OUTLAW}){_BODY}", _FLAGS)
_AFTER_NAME = re.compile(
    r"[»\"*\s\u2060]{0,5}(?:\(([^()]{8,250})\)|\[([^\[\]]{8,250})\]"
    rf"|(?:,|[—–-]) ({_PARTICIPLE}[^,.;:—–()\n]{{8,120}}))"
)
_BEFORE_NAME = re.compile(
    rf"({_PARTICIPLE}н\w+ (?:\w+ ){{0,4}}?(?:иноагент\w*|иностранн\w+ агент\w*"
    rf"|(?:{_OUTLAW}){_BODY}\w*)|запрещ[её]нн\w+ в (?:РФ|России))"
    r" (?:(?-i:[а-яё-]{4,}) ){0,2}[«\"]?$",
    _FLAGS,
)
_LONGEST_PREFIX = 120
_AGREES_WITH_NAME = re.compile(
    rf"запрещ[её]нн\w+ в (?:[А-Я]\w+ )+(?:{_OUTLAW}){_BODY}\w*|{_PARTICIPLE}н\w+"
)
_DISCLAIMER = re.compile(
    r"(?:данн|настоящ)\w+ (?:сообщени|материал)|this (?:message|material)", _FLAGS
)
# Those who decree are named in a notice, but are not its subject.
AUTHORITY = re.compile(
    r"(?:минюст|министерств|росфин|генпрок|генеральн|верховн)\w*|justice|ministry|supreme", _FLAGS
)


def names_status(text: str) -> bool:
    return bool(_STATUS.search(text))


def is_decree(text: str) -> bool:
    """It says that somebody has been given a status."""
    return names_status(text) and bool(_DECREED.search(text))


def is_notice(text: str) -> bool:
    """In brackets or a footnote a bare status is enough: «иностранный агент»."""
    return is_decree(text) or bool(_LABEL.search(text))


def is_disclaimer(text: str) -> bool:
    return bool(_DISCLAIMER.search(text, 0, 40)) and is_decree(text)


def beside_name(text: str, begin: int, end: int) -> str | None:
    """The notice that stands right after or before `text[begin:end]`."""
    after = _AFTER_NAME.match(text, end)
    before = _BEFORE_NAME.search(text, max(begin - _LONGEST_PREFIX, 0), begin)
    for found in filter(None, (after, before)):
        if is_notice(wording := readable("".join(found.groups("")))):
            return wording
    return None


def with_name(name: str, wording: str) -> str:
    """«Олег Верещагов — признанный иноагентом.», from «признанного иноагентом»."""
    if agreeing := _AGREES_WITH_NAME.match(wording):
        words = re.sub(r"\b[а-яё]{4,}", lambda word: nominative_word(word[0]), agreeing[0])
        wording = words + wording[agreeing.end() :]
    joint = ". " if wording[:1].isupper() else " — "
    return f"{name}{joint}{wording}".removesuffix(".") + "."
