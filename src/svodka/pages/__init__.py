"""Telling articles from navigation pages, and extracting both, with no rules for any one site."""

from svodka.pages.kinds.model import METHODS, Method
from svodka.pages.kinds.morphology import PARTS_OF_SPEECH
from svodka.pages.kinds.profiles import Cohesion, Profile, profile
from svodka.pages.model import PageModel, shipped_model
from svodka.pages.page import Page, Teaser
from svodka.pages.parsing.markup import UnreadablePage
from svodka.pages.reading import read_page

__all__ = [
    "METHODS",
    "PARTS_OF_SPEECH",
    "Cohesion",
    "Method",
    "Page",
    "PageModel",
    "Profile",
    "Teaser",
    "UnreadablePage",
    "profile",
    "read_page",
    "shipped_model",
]
