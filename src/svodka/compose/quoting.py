"""Turning chosen sentences into the headlines and passages that a document prints."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

import numpy as np

from svodka.arrays import Ints, starts_of
from svodka.hosts import LINK, site_of
from svodka.model import Article, Passage
from svodka.text import Corpus, Lang, Token, readable

if TYPE_CHECKING:
    # It brings in the model and SciPy, which a search does without.
    from svodka.compose.sentences import SentenceRoles

LONGEST_HEADLINE = 220
# A headline past the first length loses a closing aside. Past the second it is cut at any clause.
_LONG_HEADLINE, _OVERLONG_HEADLINE = 280, 440
GAP = "[…]"
_MORE_ITEMS = {Lang.RUSSIAN: "[и ещё {}]", Lang.ENGLISH: "[and {} more]"}
# A "sentence" longer than this is a text without punctuation.
_LONGEST_QUOTE = 900

_MEDIA = "фото|видео|карта|инфографика|photos?|video"
_TITLE_DECORATION = re.compile(
    rf"(?:\s?[(\[](?:{_MEDIA})[\w ,+]{{0,20}}[)\]]|(?:\. ?|: | [-‒–—] )(?:{_MEDIA})(?:, ?видео)?)$",
    re.IGNORECASE,
)
_LONGEST_DECORATION = 35
_AGENCIES = "AP|AFP|CN|PTI|ANI|IANS|UPI|CNN|Reuters|Рейтер|Bloomberg|Xinhua"
_DATELINE = re.compile(
    rf"(?:[A-ZА-Я]{{3}}[\w ,./]{{0,45}}?|\w+\.? \d\d? )?"
    rf"(?:\((?:{_AGENCIES})\) ?[-—–:]* ?|/[А-Я]{{3,9}}/\. )"
    r"|[A-Z]{3}[A-Z ]{2,24} \([^()]{2,30}\) ?[—–-]+ ?"
    r"|[A-Z]{4,}\.RU [—–-] "
    r"|[^/]{0,50}/PRNewswire/ -+ "
    r"|(?:[A-Z][a-z]+ ?){1,3}, [A-Z][a-z]{2,8}\.? \d\d?: (?=[A-Z])"
    r"|(?:[A-Z]{4}(?=[A-Z,])|[A-Z]{3,} [A-Z]{3})[A-Z ,./]{0,24}(?:, [A-Z][a-z.]+(?: \d\d?)?)?"
    r"(?: [-—–]+|:) (?=[A-Z])"
    r"|[А-Я][\w -]{2,25}[,.] \d\d? [а-я]{3,8}\.? ?(?:[—–-] [\w ]{2,20}\.|/[^/]{2,40}/\.?) "
)
# Under a title, "Riyadh: " is a place. In a post it would be the speaker.
_PLACE_LINE = re.compile(
    r"[A-Z][a-z]+(?:[ /][A-Z][a-z]+){0,2}(?:/ [A-Z][a-z]+){0,3}"
    r"(?:, [A-Z][a-z]+\.?(?: \d\d?)?)?(?: ?:| [|—–-]+) (?=[A-Z])"
    # A byline that has lost the break after it: "By Ann LeeThe port…".
    r"|By (?:[A-Z][a-z]+,? |and ){1,8}[A-Z][a-z]{2,}(?=[A-Z][a-z ])"
    r"|[A-Z]{3,}(?: [A-Z]+){0,2}(?:,(?: [A-Z][a-z]+\.?){1,3})?"
    r" [|—–-]+ (?:[A-Z][a-z]+: )?(?=[A-Z])"
)
_EMOJI = re.compile(
    r"[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\u23e9-\u23ff\u25a0-\u25ff"
    r"\u203c\u2049\u2139\ufe0f\u200d]"
)
_KEYCAP = re.compile(r"\d\ufe0f?\u20e3")
_CRIES = (
    "срочно|молния|важно|внимание|эксклюзив|официально|только что|видео|фото|upd"
    "|шок|жесть|дурка|дожили|ура|новость дня|(?:хорош|отличн|плох|грустн)(?:ая|ие|ые) новост[ьи]"
    "|breaking(?: news)?|just in|exclusive|watch|video|photos?|update(?: \\d)?|urgent"
    "|the story so far"
)
_CRY = re.compile(
    rf"^(?:(?i:{_CRIES}) ?(?:[:!.|]+| [—–-])|(?:СРОЧНО|МОЛНИЯ|BREAKING)\b|#\w+(?= [A-ZА-Я#])) *"
)
# It ties a post to the channel's previous one, which the reader does not have.
_TRANSITION = re.compile(
    r"(?:(?:А |Ну а )?(?:[Тт]ем временем|[Мм]ежду тем),?|Кстати,|К слову,|Итак,|Meanwhile,) "
)
# A sentence is whole, and says the same, without a clause that opens so.
_ASIDE = re.compile(
    r"(?:, (?:а также|причем|причём|при этом|поскольку|так как|в том числе|в частности|включая"
    r"|добавив|отметив|including|adding)|;) "
)
_ATTRIBUTION = re.compile(
    r"(?:,? [—–-]|,) (?:об этом )?(?:"
    r"(?:заяв|сообщ|отмет|подчеркн|предупред|сказ|рассказ|указ|призна)\w{0,2}(?:л[аи]?|[ею]т(?:ся)?)"
    r"|пиш[еу]т|переда[её]т|счита[ею]т|утвержда[ею]т|говорится|следует из"
    r"|по (?:словам|данным|мнению)|according to"
    r"|(?:[\w.’']+ ){0,6}(?:said|says|reported))\b[^,]*"
    r"|,? [—–] [^,—–]{3,40}$"
)
_NEEDED = re.compile(r'[»"”)]|\b(?:но|однако|если|не|but|if|unless|not)\b')
_CLAUSE_END = re.compile(r"[,;:]\s|\s[—–-]\s")
_INNER_LINK = re.compile(rf" {LINK.pattern}")
_SITE_NAME = re.compile(r" [|–—-] (?:The )?([A-Z][\w.]{3,})(?: [A-Z][\w.]*){0,2}$")
_ATTRIBUTION_ROOM = 60
_UNSTOPPED = re.compile(r'\w[»"”)]')
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot);")
_BOLD_ON, _BOLD_OFF = "\ufdd0", "\ufdd1"


class Quoter:
    """Gives sentences of a corpus as the text to print."""

    def __init__(
        self, corpus: Corpus, articles: Sequence[Article], roles: "SentenceRoles | None" = None
    ) -> None:
        self._corpus, self._articles = corpus, articles
        self._lists = roles.lists if roles else {}
        # Leaving out a caption or an advertisement makes no gap.
        is_news = ~(roles.non_news if roles else corpus.sentence_in_title)
        self._news_before = starts_of(is_news).data
        # Memory views are many times quicker than arrays to index one item at a time.
        self._owners = corpus.sentence_articles.data
        self._begins, self._ends = (column.copy().data for column in corpus.sentence_spans.T)
        # A sentence glued to the one before has lost the break between their paragraphs.
        glued = corpus.sentence_spans[:, 0] == np.roll(corpus.sentence_spans[:, 1], 1)
        first_tokens = corpus.sentence_starts[:-1]
        self._opens_paragraph = (
            (corpus.flags[first_tokens] & Token.PARAGRAPH_START != 0) | glued
        ).data

    def headline(self, article: int, sentence: int) -> str:
        """The sentence as a headline. A title stays as typed, even if it looks like markup."""
        given = self._articles[article]
        is_title = sentence < 0 or self._corpus.sentence_in_title[sentence]
        if is_title and (title := _plain(html.unescape(given.title))):
            plain = _without_clutter(title)
            decoration = _TITLE_DECORATION.search(plain, max(len(plain) - _LONGEST_DECORATION, 0))
            plain = plain[: decoration and decoration.start()].rstrip(" -|:")
            plain = _without_site_name(plain, given)
            return _shorten_headline(plain or title)
        if sentence < 0:
            return shorten(readable(given.text) or given.id, LONGEST_HEADLINE)
        text = self._opening(_plain(self._corpus.sentence_text(sentence)), article)
        text = _without_start(_TRANSITION, text) or text
        return _shorten_headline(text if text.endswith("..") else text.rstrip(".:"))

    def text(self, sentences: list[int]) -> tuple[Passage, ...]:
        """A passage for each article, with its paragraphs on separate lines."""
        passages = []
        for owner, own in groupby(sentences, self._owners.__getitem__):
            lines, before = [], -1
            for first, last in self._runs(list(own)):
                line = _plain(self._masked(first, last))
                if before < 0:
                    line = self._opening(line, owner)
                elif self._has_gap(before, first):
                    line = f"{GAP} {line}"
                lines.append(line)
                before = last
            passages.append(Passage("\n".join(lines), self._articles[owner]))
        return tuple(passages)

    def annotation(
        self, sentences: list[int], bold: Ints | None = None, headline: int = -1
    ) -> tuple[Passage, ...]:
        """Paragraphs that read on as one text; `bold` are tokens, in ascending order.

        A list is given without its introduction if that is the `headline` above it.
        """
        passages: list[Passage] = []
        before, endings = -1, self._list_endings(sentences)
        if len(sentences) > 1 and sentences[0] == headline and headline in self._lists:
            sentences = sentences[1:]
        for first, last in self._runs(sentences):
            text, owner = _plain(self._masked(first, last, bold)), self._owners[first]
            text = _INNER_LINK.sub("", text) if "://" in text else text
            is_same_text = before >= 0 and self._owners[before] == owner
            text = _clipped(_without_clutter(text) if is_same_text else self._opening(text, owner))
            stop, count = endings.get(last, (".", ""))
            if stop == "." and not count:
                text = text.rstrip(";,") or text
            if text[-1].isalnum() or text[-1] in f"%{_BOLD_OFF}" or _UNSTOPPED.search(text[-2:]):
                text += stop
            if before >= 0 and self._has_gap(before, first):
                text = f"{GAP} {text}"
            text, highlights = _lift_bold(text + count)
            passages.append(Passage(text, self._articles[owner], highlights))
            before = last
        return tuple(passages)

    def _opening(self, text: str, article: int) -> str:
        """The first words quoted from an article, without a dateline."""
        dateline = _DATELINE.match(text)
        if not dateline and self._corpus.title_lengths[article]:
            dateline = _PLACE_LINE.match(text)
        return _without_clutter((dateline and text[dateline.end() :]) or text)

    def _has_gap(self, before: int, sentence: int) -> bool:
        """Whether the source does not go on from one sentence to the other."""
        if self._owners[before] != self._owners[sentence] or sentence < before:
            return True
        return self._news_before[sentence] > self._news_before[before + 1]

    def _list_endings(self, sentences: list[int]) -> dict[int, tuple[str, str]]:
        """By the last sentence of a quoted item, its stop and the count of the items left out."""
        endings: dict[int, tuple[str, str]] = {}
        for intro in filter(self._lists.__contains__, sentences):
            items = self._lists[intro]
            lasts = [
                max(quoted) for item in items if (quoted := [s for s in sentences if s in item])
            ]
            endings |= dict.fromkeys(lasts[:-1], (";", ""))
            if lasts and len(lasts) < len(items):
                language = self._corpus.languages[self._owners[intro]]
                more = _MORE_ITEMS.get(language, _MORE_ITEMS[Lang.ENGLISH])
                endings[lasts[-1]] = ";", " " + more.format(len(items) - len(lasts))
        return endings

    def _runs(self, sentences: list[int]) -> Iterator[tuple[int, int]]:
        """The first and last of each run of sentences that follow one another in a paragraph."""
        first = sentences[0] if sentences else 0
        for sentence, following in pairwise([*sentences, -1]):
            if following != sentence + 1 or self._opens_paragraph[following]:
                yield first, sentence
                first = following

    def _masked(self, first: int, last: int, bold: Ints | None = None) -> str:
        text, begin, end = (
            self._corpus.texts[self._owners[first]],
            self._begins[first],
            self._ends[last],
        )
        if bold is None:
            return text[begin:end]
        starts = self._corpus.sentence_starts
        inside = slice(*np.searchsorted(bold, starts[[first, last + 1]]))
        spans = self._corpus.token_spans[bold[inside]]
        cuts = [begin, *spans.ravel().tolist(), end]
        marks = [_BOLD_ON, _BOLD_OFF] * len(spans) + [""]
        return "".join(text[a:b] + mark for (a, b), mark in zip(pairwise(cuts), marks, strict=True))


def _plain(masked: str) -> str:
    """The readable text, with the signs that an export has left as entities: "R&amp;D"."""
    text = readable(masked)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def _without_clutter(text: str) -> str:
    """The text without emoji, and without a cry such as «СРОЧНО!» at its start."""
    plain = _KEYCAP.sub("\ufe0f", text) if "\u20e3" in text else text
    plain = " ".join(_EMOJI.sub(" ", plain).split()) if _EMOJI.search(plain) else plain
    return _without_start(_CRY, plain) or text


def _without_start(pattern: re.Pattern[str], text: str) -> str:
    """The text without the pattern at its start, and then opening with a capital."""
    if not (start := pattern.match(text)):
        return text
    rest = text[start.end() :]
    return rest[:1].upper() + rest[1:] if rest.partition(" ")[0].islower() else rest


def _without_site_name(title: str, article: Article) -> str:
    """The title without the name that its own site has appended: "… - The Ember Post"."""
    name = _SITE_NAME.search(title)
    is_own = name and name[1].lower() in (site_of(article.url) or "")
    return title[: name.start()] if name and is_own else title


def _shorten_headline(text: str) -> str:
    """A long headline without its closing aside; any cut keeps whose statement it is."""
    if len(text) <= _LONG_HEADLINE:
        return text
    if len(text) <= _OVERLONG_HEADLINE:
        return _without_aside(text)
    head = shorten(text, LONGEST_HEADLINE - _ATTRIBUTION_ROOM)
    for match in _ATTRIBUTION.finditer(text, 0, _LONGEST_QUOTE):
        if match.end() >= len(head):
            if match.start() < len(head):
                return shorten(text, match.end() + 2) if match.end() < len(text) else text
            return head + shorten(match[0], 2 * _ATTRIBUTION_ROOM)
    return head


def _without_aside(text: str) -> str:
    """The sentence up to an aside, unless the rest names a speaker, objects or ends a quotation."""
    for aside in _ASIDE.finditer(text, _ATTRIBUTION_ROOM, _LONG_HEADLINE):
        if not _NEEDED.search(text, aside.start()) and not _ATTRIBUTION.search(text, aside.start()):
            return text[: aside.start()]
    return text


def shorten(text: str, limit: int) -> str:
    """Cut at the end of a clause if one is near the limit, else between words."""
    if len(text) <= limit:
        return text
    clauses = [match.start() for match in _CLAUSE_END.finditer(text, limit // 2, limit)]
    return (text[: clauses[-1]] if clauses else text[:limit].rsplit(" ", 1)[0]) + "…"


def _clipped(text: str) -> str:
    """An overlong quotation is cut so that its first bold word stays."""
    bold = text.find(_BOLD_ON)
    if bold < 0:
        return shorten(text, _LONGEST_QUOTE)
    if bold > _LONGEST_QUOTE:
        text = "…" + text[bold - _LONGEST_QUOTE // 4 :].split(" ", 1)[-1]
    return shorten(text, 3 * _LONGEST_QUOTE)


def _lift_bold(text: str) -> tuple[str, tuple[tuple[int, int], ...]]:
    if _BOLD_ON not in text:
        return text, ()
    for between in " -":
        text = text.replace(f"{_BOLD_OFF}{between}{_BOLD_ON}", between)
    marked = enumerate(re.finditer(f"{_BOLD_ON}.*?{_BOLD_OFF}", text))
    highlights = tuple((m.start() - 2 * count, m.end() - 2 * count - 2) for count, m in marked)
    return text.replace(_BOLD_ON, "").replace(_BOLD_OFF, ""), highlights
