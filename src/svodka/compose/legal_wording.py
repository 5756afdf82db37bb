"""How sources word a legal notice, such as a foreign-agent mark, and where in a text it stands.

Texts here have their markup masked, so an invisible filler may stand between any two signs.
"""

import re
import sys
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from svodka.text import readable
from svodka.text.markup import FILLER
from svodka.text.russian import nominative_word

# Every notice has a word that begins so, which finds the few articles worth a closer look.
STATUS_WORDS = (
    *("иноагент", "агент", "экстремист", "террорист", "запрет", "запрещ", "нежелательн"),
    *("росфинмонитор", "agent", "extremist", "terrorist", "undesirable", "banned", "outlawed"),
)
# The same, in words that stand one to a line.
STATUS_LINE = re.compile(f"\n(?!агентств)(?:{'|'.join(STATUS_WORDS)})")
# In words.
LONGEST_NOTICE = 60
_LONGEST_SELF_MARKED, _LONGEST_NAME = 35, 6
_FEWEST_EPITHETS = 3
# In characters.
_LONGEST_PREFIX = 150

_RUSSIA = r"(?:РФ|Росси\w+(?: Федерации)?)"
_AGENT = r"ино-?агент|иностранн\w+ агент|foreign[ -]agent"
_UNDESIRABLE = r"нежелательн|undesirable"
_EXTREMIST = r"экстремист|террорист|extremist|terrorist"
_GROUP = (
    r"(?:организац|движени|группировк|объединени|сообществ|формировани|соцсет|сет[иь]|компани"
    r"|корпораци|парти|сект|полк|батальон|organi[sz]ation|group|movement)\w*"
)
_BANNED = (
    rf"(?:запрещ[её]н\w*|под запретом) (?:\w+ ){{0,3}}?(?:в|на территории) {_RUSSIA}"
    rf"|{_RUSSIA} (?:\w+ ){{0,2}}запрещ[её]н|(?:деятельность|{_GROUP}) (?:котор\w+ )?запрещ[её]н"
    r"|(?:^|\()запрещ[её]н[аоы]?(?:\)|\W*$)|запрещ[её]н\w* (?:по решению )?суд"
    rf"|запрещ[её]нн\w+ (?:{_GROUP}|(?-i:[«\"A-ZА-Я]))|(?:banned|outlawed) in (?:the )?Russia"
)
# What follows in «нежелательных ограничений».
_OTHER_THING = rf" (?!{_GROUP}|[ви] |на |иностр|неправ|междунар)[а-я]"
_STATUSES = {
    "agent": _AGENT,
    "undesirable": rf"(?:{_UNDESIRABLE})\w*+(?!{_OTHER_THING})",
    "banned": f"{_EXTREMIST}|{_BANNED}|(?:перечн|перечень|спис)\\w* Росфинмониторинга",
}
_PARTICIPLE = r"(?:признан|внес[её]н|занес[её]н|включ[её]н|объявлен|запрещ[её]н)"
_ACTIVE = r"признал|включил|объявил|запретил|\bвн[её]с(?:л[аио])?\b"
_DESIGNATED = r"designated|recogni[sz]ed|declared|listed|labell?ed|branded|banned|outlawed"
_DECREE = (
    rf"{_PARTICIPLE}|{_ACTIVE}|выполня\w+ функци|перечн|реестр|спис[ок]|статус|под запретом"
    rf"|счита[ею]т\w* (?:\S+ ){{0,4}}?\W?(?:{_AGENT}|{_EXTREMIST}|{_UNDESIRABLE})|{_DESIGNATED}"
)
_LABEL = (
    rf"(?:{_AGENT})\w*|(?:{_EXTREMIST}|{_UNDESIRABLE})\w* (?:\w+ )?{_GROUP}"
    r"|экстремист\w{0,2} и террорист\w{0,2}\b|террорист\w{0,2} и экстремист\w{0,2}\b"
    r"|^(?:экстремист|террорист)\W*$"
)


def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.DOTALL)


_BY_STATUS = {status: _compile(pattern) for status, pattern in _STATUSES.items()}
_DECREED, _LABELLED = _compile(_DECREE), _compile(_LABEL)
_DENIED = _compile(
    r"\b(?:не|бывш\w+|экс|из (?:реестра|списка|перечня)"
    r"|(?:снял|лишил|отменил)\w* (?:\w+ )?статус\w*"
    r"|может быть|могут(?: быть)?|not|former)[ -][«\"]?(?:был\w* |явля\w+ |an? )?"
    rf"(?:призна|внес|включ|объяв|{_AGENT}|{_EXTREMIST}|{_DESIGNATED})"
)
_BRACKETS = re.compile(
    r"\(((?:[^()\n]|\([^()\n]*\)){8,400})\)|\[([^\[\]\n]{8,400})\]|(?<!\S)/([^/\n]{8,250})/"
)
_CLAUSE = _compile(
    rf"(?:, |\s[—–-] )((?:котор\w+ |which |who )(?:\w+ ){{0,4}}?(?:{_DECREE})[^,.;:—–()\n]*"
    rf"|(?:ранее |также |an? )?(?:{_PARTICIPLE}|выполняющ|имеющ|{_DESIGNATED})"
    r"[^,.;:—–()\n]{8,150}"
    rf"|(?:an? )?(?:{_LABEL})(?= ?[,.;—–-]| и ))"
)
_PREFIX = _compile(
    rf"((?:(?:{_PARTICIPLE}н|выполняющ)\w+ (?:[\w«\"]+ ){{0,6}}?[«\"]?)?(?:{_LABEL})"
    rf"(?: (?:в|на территории) {_RUSSIA})?"
    rf"|{_PARTICIPLE}н\w+ (?:\w+ ){{0,5}}?(?:{_EXTREMIST}|{_UNDESIRABLE})\w*(?: в {_RUSSIA})?"
    rf"|запрещ[её]нн\w+ (?:(?:в|на территории) {_RUSSIA}(?: {_GROUP})?|{_GROUP})"
    r"|террористическ\w+(?= [«\"])|запрещ[её]нн\w+(?= [«\"]| (?-i:[А-Я]{2}))"
    r"|(?:экстремистск|нежелательн)\w+)[»\"]?"
)
_DISCLAIMER = _compile(r"(?:данн|настоящ)\w+ (?:сообщени|материал)|this (?:message|material)")
_SIGNS = "*∗＊⁎✱✳^†‡¹²³⁴⁵⁶⁷⁸⁹"
_MARK = re.compile(
    # The first bracket only lets the search pass quickly over letters.
    rf"(?=[(\[\\\d{_SIGNS}])(?:\([*\d]\)|\[\^?[*\d]\]|(?:\\?\*)+|[{_SIGNS}]+"
    rf"|(?:(?<=[^\W\d_][^\W\d_]|.[»\"”{FILLER}])|^)\d(?!\w|[.,:]\d))",
    re.MULTILINE,
)
_WORD_END = re.compile(f'[\\w»"”).,:!?{FILLER}]')
_STARS = re.compile(r"\*\*+")
WORD = re.compile(r"[^\W_]+")
_SENTENCE_END = re.compile(r"(?<=\w{2}|.[»\")])[.!?](?=\s+[А-ЯЁA-Z])")

# The notice is about more than one name.
PLURAL = _compile(rf"\b(?:об[ае]|both|{_PARTICIPLE}ы|(?:ино)?агент(?:ы|ами|ов|ам|ах)|agents)\b")
# The names come after such a verb: «Минюст внёс Петрова…», but «Петров внесён Минюстом…».
ACTIVE_VERB = _compile(_ACTIVE)
PASSIVE_VERB = _compile(
    rf"{_PARTICIPLE}[аоы]?\b|{_DESIGNATED}|\s[—–-]\s|явля[ею]тся|выполня[ею]т|принадлеж"
)
GROUP = _compile(rf"\b{_GROUP}")
# A notice that opens so agrees with its name by that word: «признанного…».
LONG_PARTICIPLE = _compile(rf"(?:{_PARTICIPLE}н|выполняющ|имеющ)\w+")
# What may bear a status, besides a person.
BEARER = _compile(rf"{_GROUP}|(?:издани|проект|портал|(?:теле)?канал|фонд|центр|газет|сми)\w*")
# Those who decree are named in a notice, but are not its subject.
AUTHORITY = _compile(
    r"(?:минюст|министерств|росфин|роскомнадзор|генпрок|генеральн|верховн|госдум|власт|федераци"
    r"|российск|иноагент|организаци|движени|компани)\w*|(?:мосгор)?суд\w{0,2}|рф|сми|нко|оон|фсб"
    r"|justice|ministry|supreme|russian?"
)


class Mark(NamedTuple):
    """A reference to a footnote, such as a star or ¹."""

    sign: str
    position: int


class Statement(NamedTuple):
    """The words of a notice, and their range in the text."""

    text: str
    begin: int
    end: int
    # It follows its name after a comma or a dash, and not in brackets.
    is_clause: bool = False


def is_status_word(form: str) -> bool:
    """Whether a word in lower case is one of those that every notice has."""
    return form.startswith(STATUS_WORDS) and not form.startswith("агентств")


@lru_cache(maxsize=4096)
def statuses(text: str) -> frozenset[str]:
    """Which of "agent", "undesirable" and "banned" the text speaks of."""
    return frozenset(status for status, pattern in _BY_STATUS.items() if pattern.search(text))


def is_decree(text: str) -> bool:
    """Whether the text says that somebody has been given a status."""
    return bool(statuses(text) and _DECREED.search(text)) and not _DENIED.search(text)


def is_notice(text: str) -> bool:
    """Whether the text is a decree or, as in brackets and footnotes, a bare status."""
    is_worded = is_decree(text) or (bool(_LABELLED.search(text)) and not _DENIED.search(text))
    return is_worded and not _is_mocking(text)


def _is_mocking(text: str) -> bool:
    """Whether the text only lists epithets, some of no law: «запрещённое, злое, плохое»."""
    epithets = [WORD.findall(part.lower()) for part in text.split(",")]
    is_list = len(epithets) >= _FEWEST_EPITHETS and all(len(words) == 1 for words in epithets)
    return is_list and not all(is_status_word(word) for (word,) in epithets[1:])


def is_disclaimer(text: str) -> bool:
    """Whether the text is an outlet's notice about itself."""
    return bool(_DISCLAIMER.search(text, 0, 40)) and is_notice(text)


def after_names(text: str, begin: int = 0, end: int = sys.maxsize) -> Iterator[Statement]:
    """The notices in brackets and in clauses: «X (иноагент)», «X, признанный иноагентом»."""
    for match in (*_BRACKETS.finditer(text, begin, end), *_CLAUSE.finditer(text, begin, end)):
        if is_notice(wording := _without_marks(match[match.lastindex or 0])):
            yield Statement(wording, *match.span(), is_clause=match.re is _CLAUSE)


def before_names(text: str, begin: int, end: int) -> Iterator[Statement]:
    """The notices that a name may follow: «иноагент X», «запрещённая в России X»."""
    for match in _PREFIX.finditer(text.replace("\xa0", " "), begin, end):
        context = readable(text[max(match.start() - _LONGEST_PREFIX, 0) : match.end()])
        denials = [denial.end() for denial in _DENIED.finditer(context)]
        if not denials or denials[-1] <= len(context) - len(match[0]):
            yield Statement(re.sub('[«»"]', "", readable(match[0])), *match.span())


def with_stars(masked: str, typed: str) -> str:
    """The masked text with the runs of stars that masking took for bold type."""
    pieces, end = [], 0
    for run in _STARS.finditer(typed):
        pieces += [masked[end : run.start()], run[0]]
        end = run.end()
    return "".join(pieces) + masked[end:]


def find_marks(text: str) -> list[Mark]:
    """The marks of a text, without the stars that are Markdown's bold and italic type."""
    marks = []
    for line in re.finditer(r".+", text):
        runs = list(_MARK.finditer(text, *line.span()))
        emphasis = 0
        for run in runs:
            sign = unicodedata.normalize("NFKC", run[0]).strip("()[]").replace("\\", "")
            sign = re.sub("[∗⁎✱✳]", "*", sign)
            if set(run[0]) == {"*"}:
                stars = len(sign)
                follows_word = run.start() and _WORD_END.match(text, run.start() - 1)
                leads_word = text[run.end() : run.end() + 1].strip()
                if emphasis and stars >= emphasis:
                    stars, emphasis = stars - emphasis, 0
                elif not follows_word and leads_word and run is not runs[-1]:
                    opened = min(stars, 2)
                    # A lone star that opens a line may be a footnote's, whatever follows.
                    if opened == 2 or WORD.search(text, line.start(), run.start()):
                        stars, emphasis = stars - opened, opened
                sign = "*" * stars
            if sign:
                marks.append(Mark(sign, run.start()))
    return marks


def find_footnotes(text: str, marks: list[Mark]) -> Iterator[tuple[Mark, Statement | None]]:
    """Each footnote's mark, with its words if it is a legal notice.

    A footnote opens with its mark («* Иноагент») or with the marked name («Meta* признана…»).
    """
    openers = [mark for mark in marks if _opens_footnote(text, mark)]
    limits = [*(mark.position for mark in openers[1:]), len(text)]
    for mark, limit in zip(openers, limits, strict=False):
        end = min(_line(text, mark.position)[1], limit)
        # Two stars may as well be the end of bold type that began on an earlier line.
        opening = " ".join(text[mark.position : end].split()[: _LONGEST_NAME + 1])
        is_bold = mark.sign == "**" and not _DECREED.search(opening) and not is_notice(opening)
        yield mark, None if is_bold else _footnote(text, mark.position, end)
    # Where a sign has no such footnote, its last use may be one.
    answered = {mark.sign for mark in openers}
    for mark in {mark.sign: mark for mark in marks if mark.sign not in answered}.values():
        begin, end = _line(text, mark.position)
        is_early = len(WORD.findall(text, begin, mark.position)) <= _LONGEST_NAME
        is_short = len(WORD.findall(text, begin, end)) <= _LONGEST_SELF_MARKED
        if is_early and is_short and WORD.search(text, 0, begin) and not mark.sign.isdigit():
            yield mark, _footnote(text, begin, end)


def with_name(name: str, wording: str) -> str:
    """A notice that says whose it is: «Олег Верещагов — признанный иноагентом»."""
    if wording.startswith(("котор", "which ", "who ")):
        return f"{name}, {wording}"
    if LONG_PARTICIPLE.match(wording):
        # «(Запрещённая в России)» has a capital, but is no sentence.
        wording = wording[0].lower() + wording[1:]
    return f"{name}. {wording}" if wording[:1].isupper() else f"{name} — {wording}"


def in_nominative(wording: str) -> str:
    """Words that agreed with a name, in the nominative: «признанного» as «признанный»."""
    if label := re.fullmatch(r"(?i)(?:(иноагент)|иностранн\w+ агент)\w*", wording):
        return "иноагент" if label[1] else "иностранный агент"
    # What a participle governs keeps its case, but «запрещённой» governs nothing.
    governs = re.match(r"(?i)призн|внес|занес|включ|объявл|выполн|имею|\w+ как ", wording)
    end = wording.find(" ") if governs else len(wording)
    words = re.sub(
        r"\b(?!территории|России|Российской|Федерации)[А-ЯЁа-яё][а-яё]{3,}",
        lambda word: nominative_word(word[0]),
        wording[:end],
    )
    # Masculine and neuter adjectives differ only in the nominative.
    if re.search(r"(?:ние|ство)$", words):
        return re.sub(r"(?<=[нк])[ыи]й\b", "ое", words) + wording[end:]
    return re.sub(r"(?<=нн)ое\b", "ый", words) + wording[end:]


def _line(text: str, position: int) -> tuple[int, int]:
    end = text.find("\n", position)
    return text.rfind("\n", 0, position) + 1, len(text) if end < 0 else end


def _opens_footnote(text: str, mark: Mark) -> bool:
    """Whether the mark opens a line or, where line breaks were lost, a sentence."""
    before = text[max(mark.position - _LONGEST_PREFIX, 0) : mark.position].rpartition("\n")[2]
    return not WORD.search(before) or before.rstrip(f"({FILLER}").endswith((". ", "; ", "! "))


def _footnote(text: str, begin: int, end: int) -> Statement | None:
    """The sentences of the range up to the last that states a status, if they are a notice."""
    cuts = [stop.end() for stop in _SENTENCE_END.finditer(text, begin, end)]
    stop = begin
    for cut in [*cuts, end]:
        if stop > begin and not is_notice(readable(text[stop:cut])):
            break
        stop = cut
    wording = _without_marks(_MARK.sub("", text[begin:stop], count=1))
    if not is_notice(wording) or len(wording.split()) > LONGEST_NOTICE:
        return None
    return Statement(wording, begin, stop)


def _without_marks(text: str) -> str:
    text = readable(re.sub(f"[{_SIGNS}⁾|\ufe0f\\\\_]", "", text)).lstrip("—–-:). ").rstrip(";, ")
    return text if "(" in text else text.removesuffix(")")
