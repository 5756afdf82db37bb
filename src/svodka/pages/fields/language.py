"""A page's language: its text decides between Russian and English, its markup names the rest."""

import re

from svodka.text.wordlists import word_list

_SAMPLE = 800
_CODE = re.compile(r"\s*([a-z]{2,3})(?![a-z])")
_RUSSIAN = re.compile("[а-яё]+")
_OTHER_CYRILLIC = re.compile("[ђ-џҐ-ԯ]")
# Russian posts about technology can be mostly product names and code.
_RUSSIAN_SHARE = 0.2
# Even a page of English headlines has this share of function words.
_FUNCTION_SHARE = 0.12


def language_of(text: str, declared: str = "") -> str | None:
    sample = text[:_SAMPLE].lower()
    words = sample.split()
    code = match[1] if (match := _CODE.match(declared.lower())) else None
    # Templates come with lang="en" or "ru" and keep it, whatever is then written in them.
    other = code if code not in ("en", "ru") else None
    cyrillic = len(_RUSSIAN.findall(sample))
    if cyrillic > _RUSSIAN_SHARE * len(words):
        return other if len(_OTHER_CYRILLIC.findall(sample)) > cyrillic / 10 else "ru"
    function_words = sum(map(word_list("stop_words").__contains__, words))
    return other or (
        "en" if code == "en" or function_words > _FUNCTION_SHARE * len(words) else None
    )
