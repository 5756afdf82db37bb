"""Pages that withhold their content: errors, logins, consent forms and paywalls."""

import re

from svodka.pages.body.headline import title_parts
from svodka.pages.hints import pattern
from svodka.pages.page import Notice
from svodka.pages.survey import Survey

_FEWEST_WORDS = 5
_HEADLINE_WORDS = 5
# A longer text is an article about an error or a login, whatever its headline.
_NOTICE_WORDS = 400
_STUB_WORDS = 400
# A paywall's offer stands within so many blocks of the stub's end.
_OFFER_REACH = 6
_COOKIES = re.compile(r"cookie|\bкуки\b", re.IGNORECASE)
_CONSENT = re.compile(
    r"\b(?:accept|agree|reject)\b|принять|принимаю|соглас|отклонить", re.IGNORECASE
)


def find_notice(survey: Survey) -> Notice | None:
    layout = survey.layout
    if layout.words[survey.body].sum() > _NOTICE_WORDS:
        return None
    parts = title_parts(layout.declared.title)
    # Beside a real headline, the other parts of a title are rubrics.
    has_headline = any(len(part.split()) >= _HEADLINE_WORDS for part in parts)
    names = [survey.headline.text, *(parts[:1] if has_headline else parts)]
    notices: tuple[Notice, ...] = ("error", "login", "consent")
    for notice in notices:
        if any(pattern("notices", notice).fullmatch(name[:200].strip(" .!?…")) for name in names):
            return notice
    if layout.words.sum() < _FEWEST_WORDS:
        return "empty"
    return "consent" if _is_all_about_cookies(survey) else None


def _is_all_about_cookies(survey: Survey) -> bool:
    """The body speaks of cookies under no headline of its own, and a button asks to accept them."""
    blocks = survey.layout.blocks
    if not _COOKIES.search(survey.text[:300]) or survey.layout.declared.article:
        return False
    controls = blocks.in_tags("control").nonzero()[0].tolist()
    asks = any(_CONSENT.search(blocks.texts[block]) for block in controls)
    return asks and len(survey.headline.text.split()) < _HEADLINE_WORDS


def is_paywalled(survey: Survey) -> bool:
    """A short text that the page marks as paid, or that ends in an offer to subscribe."""
    layout = survey.layout
    if not len(survey.body) or layout.words[survey.body].sum() > _STUB_WORDS:
        return False
    declared = layout.declared
    if str(declared.article.get("isAccessibleForFree")).lower().endswith("false"):
        return True
    if declared.meta.get("article:content_tier", "").lower() == "locked":
        return True
    last = survey.body[-1]
    ending = layout.blocks.texts[max(last - 1, survey.body[0]) : last + _OFFER_REACH]
    return any(pattern("patterns", "paywall").search(text[:300]) for text in ending)
