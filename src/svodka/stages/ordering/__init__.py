"""Thematic order: related texts side by side, cut into themes that key phrases name."""

from svodka.stages.ordering.headings import key_phrases
from svodka.stages.ordering.thematic import thematic_order
from svodka.stages.ordering.themes import cut_into_themes

__all__ = ["cut_into_themes", "key_phrases", "thematic_order"]
