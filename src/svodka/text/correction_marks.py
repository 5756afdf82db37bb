"""The marks by which an article calls itself a correction: «ИСПРАВЛЕНО: …», "(corrects sum)"."""

import re

import numpy as np

from svodka.arrays import Bools, distinct
from svodka.text.corpus import Corpus
from svodka.text.form_search import forms_opening_with

# A note on a correction stands within this many characters of either end of the text.
_NOTE_REACH = 300
# Every mark and note holds one of these, which is quick to check.
_ROOTS = ("correct", "исправл", "уточн", "поправк", "коррекц")
# The same as whole words, which leaves out the common «уточнил» and «поправки».
_ROOT_LINE = re.compile(r"\n(?:correct|исправлен|уточнен|(?:уточняется|поправка|коррекция)\n)")
# It opens a headline or a text.
_MARK = re.compile(
    r"\W{0,5}(?:(?:rpt|refile|update \d+|обновлено)\W{1,4})?"
    r"(?:corrected|correction|исправлено|исправление|исправленная версия|уточнение|уточнено"
    r"|поправка|коррекция)\s?(?:[-–—:.!)\]/]|\n)",
    re.IGNORECASE,
)
_NOTE = re.compile(
    r"[(\[]\s?(?:correct(?:s|ed|ing)\b|исправлен[аоы]?\b|уточнен[аоы]?\b|уточняется\b)"
    r"|\b(?:сообщение|новость|заголовок|материал|текст)\s(?:был[ао]?\s)?(?:исправлен|уточн[её]н)"
    r"|\bthis\s(?:story|article)\s(?:has\sbeen|was)\scorrected"
)


def is_marked(corpus: Corpus, article: int) -> bool:
    """Whether the article calls itself a correction."""
    title, text = corpus.titles[article], corpus.texts[article]
    ends = f"{title}\n{text[:_NOTE_REACH]}\n{text[-_NOTE_REACH:]}".lower()
    if not any(root in ends for root in _ROOTS):
        return False
    return bool(_MARK.match(title) or _MARK.match(text) or _NOTE.search(ends))


def marked_corrections(corpus: Corpus) -> Bools:
    """Whether each article calls itself a correction. Only those with a fitting word are read."""
    has_root = forms_opening_with(corpus.vocabulary, _ROOT_LINE).take(corpus.forms)
    suspects = distinct(corpus.token_articles.compress(has_root))
    marked = np.zeros(len(corpus), bool)
    marked[suspects] = [is_marked(corpus, article) for article in suspects.tolist()]
    return marked
