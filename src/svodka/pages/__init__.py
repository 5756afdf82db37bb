"""Classifying and extracting articles and navigation pages, with no rules for any one site."""

from svodka.pages.extraction import read_page
from svodka.pages.kinds.classifier import METHODS, Method
from svodka.pages.kinds.profiles import PARTS_OF_SPEECH, Cohesion, Profile, profile
from svodka.pages.page import Page, Teaser
from svodka.pages.page_model import PageModel, shipped_model
from svodka.pages.parsing.limits import UnreadablePage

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
