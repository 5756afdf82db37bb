"""Finding where sentences begin and end."""

import numpy as np

from svodka.arrays import Bools, Ints, among, code_points
from svodka.text.characters import Characters, Codes
from svodka.text.flags import Char
from svodka.text.wordlists import word_hashes
from svodka.text.words import Words

_OPENERS = code_points("«„\"“‘'([$€£#@№+−-")
_OPENERS_IN_A_ROW = 3
_CYRILLIC = 0x400
# A text is wrapped if at least one line break in this many falls inside a sentence.
_BREAKS_PER_WRAP = 3
# In characters. A shorter line with no stop may be a heading or an item of a list.
_LONG_LINE = 60
# After a line this short with a colon, a statement needs no quotation marks.
_NAME_LINE = 20


def join_wrapped_lines(text: Characters, field_starts: Ints) -> None:
    """Turn the line breaks that end no sentence into spaces.

    In a text that is wrapped to a fixed width, only an empty or indented line ends a paragraph.
    """
    breaks = text.find(Char.NEWLINE)
    inner = breaks[1:-1]
    lone = inner[((text.classes[inner - 1] & Char.NEWLINE) == 0)]
    lone = lone[(text.classes[lone + 1] & Char.SPACE) == 0]
    last = lone - 1 - (text.codes[lone - 1] == ord("\r"))
    lone, last = (array[(text.classes[last] & Char.NEWLINE) == 0] for array in (lone, last))
    mid_sentence = ((text.classes[lone + 1] & Char.LOWER) != 0) & (
        (text.classes[last] & Char.CLOSER) == 0
    )
    fields = np.searchsorted(field_starts, lone, side="right")
    wrapped = np.bincount(fields, mid_sentence) * _BREAKS_PER_WRAP >= np.bincount(fields)
    joined = [
        lone[wrapped[fields]],
        _stray_breaks(text, breaks),
        _breaks_after_speakers(text, breaks),
    ]
    text.classes[np.concatenate(joined)] = Char.SPACE


def _stray_breaks(text: Characters, breaks: Ints) -> Ints:
    """The breaks in mid-sentence: after a long line, and before lower case that runs to a stop."""
    inner = breaks[1:-1]
    following = inner + 1 + (text.codes[inner + 1] == ord(" "))
    is_open = (text.classes[inner - 1] & Char.LETTER != 0) & (np.diff(breaks)[:-1] > _LONG_LINE)
    at = np.flatnonzero(is_open & (text.classes[following] & Char.LOWER != 0))
    lines = zip(inner[at].tolist(), breaks[at + 2].tolist(), strict=True)
    return inner[at[[(text.classes[begin:end] & Char.DOT).any() for begin, end in lines]]]


def _breaks_after_speakers(text: Characters, breaks: Ints) -> Ints:
    """The breaks between a short line such as «Мэр:» and the long statement that it introduces."""
    inner = breaks[1:-1]
    ends = inner - 1 - (text.codes[inner - 1] == ord(" "))
    is_label = (text.codes[ends] == ord(":")) & (np.diff(breaks)[:-1] <= _LONG_LINE)
    found: list[int] = []
    for first in (np.flatnonzero(is_label) + 1).tolist():
        # One empty line may stand between the two; fields are further apart.
        last = first + (breaks[first + 1] == breaks[first] + 1)
        begin = breaks[last] + 1
        is_name = breaks[first] - breaks[first - 1] <= _NAME_LINE
        is_speech = chr(text.codes[begin]) in '«"“' or (
            is_name and text.classes[begin] & Char.UPPER
        )
        if is_speech and breaks[last + 1] - begin > _LONG_LINE:
            found += breaks[first : last + 1].tolist()
    return np.array(found, np.int64)


def openings(text: Characters, words: Words) -> Bools:
    """The words that open a sentence, counting the sentences inside quotations."""
    opens = (words.before & Char.NEWLINE) != 0
    starts_right = words.capitalised | ((words.inside & (Char.DIGIT | Char.IDEOGRAPH)) != 0)
    at = np.flatnonzero(((words.before & Char.TERMINAL) != 0) & starts_right & ~opens)
    previous = at - 1
    length = words.ends[previous] - words.begins[previous]
    number = (words.inside & Char.LETTER) == 0

    # The word before one that opens its field belongs to another text.
    after_number = number[previous - 1] & ~opens[previous]
    initial = (length == 1) & words.capitalised[previous] & ~after_number
    unit = among(words.hashes[previous], word_hashes("units")) & ~after_number
    list_number = number[previous] & opens[previous] & (length <= 2)
    short_before_number = number[at] & (length <= 3) & ~number[previous]
    abbreviation = among(words.hashes[previous], word_hashes("abbreviations"))
    is_stop_word = among(words.hashes[at], word_hashes("stop_words"))
    # "Norvex Ltd. Chairman Ann Lee" goes on, whereas "Norvex Ltd. But…" does not.
    abbreviation |= among(words.hashes[previous], word_hashes("company_forms")) & ~is_stop_word
    # «т. е.», «т. н.», «т. к.» and «и. о.» lead on, whereas «т. д.» and «т. п.» close a list.
    letter = text.codes[words.begins[previous]]
    paired = (length == 1) & (words.before[previous] & Char.DOT != 0)
    leads_on = paired & np.isin(letter, code_points("енко"))
    closes = paired & np.isin(letter, code_points("дп")) & ~number[at]
    shortened = (text.codes[words.ends[previous]] == ord(".")) & (
        initial | list_number | short_before_number | leads_on | ((unit | abbreviation) & ~closes)
    )
    # Scrapers lose the break between paragraphs: «…сезона.Совершенно точно…».
    # After a capitalised word it may be a brand instead, such as «Яндекс.Деньги».
    unlike_brand = ~words.capitalised[previous] | is_stop_word
    unlike_brand |= among(words.hashes[previous], word_hashes("calendar"))
    unlike_brand |= among(words.hashes[at], word_hashes("sentence_openers"))
    # «…от COVID-19.Оказалось…».
    turns_cyrillic = (letter < _CYRILLIC) & (text.codes[words.begins[at]] >= _CYRILLIC)
    # A word of one letter, as in «…РИА Новости.С 2001 года…», is no initial if a space follows.
    is_lone = np.isin(text.codes[words.begins[at]], code_points("авикосу"))
    is_lone &= text.codes.take(words.begins[at] + 1, mode="clip") == ord(" ")
    glued = (words.inside[at] & Char.LOWER != 0) & ((unlike_brand & (length > 2)) | turns_cyrillic)
    glued |= is_lone & (length > 2)
    apart = (words.before[at] & (Char.SPACE | Char.EXCLAMATION | Char.QUOTE) != 0) | glued
    # «+18…+21» is a range.
    spans = (
        number[at] & number[previous] & (words.before[at] != Char.DOT | Char.CLOSER | Char.SPACE)
    )
    opens[at[apart & ~shortened & ~spans]] = True
    return opens


def sentence_spans(
    text: Characters, words: Words, opens: Bools, in_title: Bools
) -> tuple[Ints, Ints, Ints]:
    """The first word of each sentence, and the characters where it begins and ends.

    A title is one sentence, and no sentence ends inside a quotation.
    """
    firsts = np.flatnonzero(opens)
    begins = words.begins[firsts]
    # A quotation may open with an ellipsis.
    begins = begins - (
        (text.codes[begins - 1] == ord("…")) & (text.classes[begins - 2] & Char.QUOTE != 0)
    )
    for _ in range(_OPENERS_IN_A_ROW):
        begins = begins - np.isin(text.codes[begins - 1], _OPENERS)
    starts_line = (words.before[firsts] & Char.NEWLINE) != 0
    real = starts_line | ~(in_title[firsts] | _quoted(text, begins - 1))
    firsts, begins = firsts[real], begins[real]

    last_ends = words.ends[np.append(firsts, len(opens))[1:] - 1]
    breaks = text.find(Char.NEWLINE)
    limits = np.minimum(
        breaks[np.searchsorted(breaks, last_ends)], np.append(begins, len(text.codes))[1:]
    )
    closers = np.append(0, text.find(Char.CLOSER))
    ends = np.maximum(last_ends, closers[np.searchsorted(closers, limits) - 1] + 1)
    return firsts, begins, ends


def endings(text: Characters, ends: Ints) -> Codes:
    """The last character of each sentence, looking through a closing quote or bracket."""
    wrapped = np.isin(text.codes[ends - 1], code_points("\"»”“’')"))
    return text.codes[ends - 1 - wrapped]


def _quoted(text: Characters, positions: Ints) -> Bools:
    """Whether each position lies in a quotation that both opens and closes in its paragraph."""
    marks = text.find(Char.QUOTE | Char.NEWLINE)
    is_break = (text.classes[marks] & Char.NEWLINE) != 0
    codes = text.codes[marks]
    # Straight and English quotes open or close according to the side that touches a word.
    leads_word = (text.classes[marks - 1] & (Char.WORD | Char.TERMINAL) == 0) & (
        text.classes.take(marks + 1, mode="clip") & (Char.WORD | Char.QUOTE) != 0
    )
    opening = np.isin(codes, code_points("«„")) | (leads_word & (codes != ord("»")))
    # Russian writes one » for two quotations that end together, most often before «, — сказал».
    attributed = (text.codes.take(marks + 1, mode="clip") == ord(",")) & np.isin(
        text.codes.take(marks + 3, mode="clip"), code_points("—–-")
    )
    depth = np.cumsum(np.select([is_break, opening, attributed], [0, 1, -2], -1))
    # The offset makes a running minimum start afresh in each paragraph.
    offset = np.cumsum(is_break) * (4 * len(marks))
    lowest_before = np.minimum.accumulate(depth - offset) + offset
    lowest_after = np.minimum.accumulate((depth + offset)[::-1])[::-1] - offset
    inside = depth > np.maximum(lowest_before, lowest_after)
    return inside[np.searchsorted(marks, positions, side="right") - 1]
