"""Text is analysed once, into a `Corpus` of integer arrays that every stage reads."""

from svodka.text.analysis import analyse, chronological, main_language, source_name
from svodka.text.corpus import Corpus
from svodka.text.flags import Form, Lang, Token
from svodka.text.markup import readable
from svodka.text.names import Names, find_names
from svodka.text.vocabulary import Vocabulary

__all__ = [
    "Corpus",
    "Form",
    "Lang",
    "Names",
    "Token",
    "Vocabulary",
    "analyse",
    "chronological",
    "find_names",
    "main_language",
    "readable",
    "source_name",
]
