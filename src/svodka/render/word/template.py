"""An organisation's own Word file, emptied of its text and given the styles that it lacks."""

import io
import zipfile
import zlib
from html import escape
from pathlib import Path
from typing import Any

import docx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.exceptions import OpcError
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from lxml import etree

from svodka.errors import InputError
from svodka.render.outline import Outline
from svodka.render.word import markup, styles
from svodka.render.word.package import (
    PAGE_WIDTH,
    SIDE_MARGIN,
    WORD_TYPE,
    Package,
    core_properties,
    main_part,
)

LARGEST_UNPACKED = 200 * 2**20

# The parts that make the look. The rest (pictures, comments, footnotes) belongs to the old text,
# and must not travel unseen inside the digest.
KEPT_PARTS = ("styles", "settings", "theme", "fontTable", "numbering", "header", "footer")
KEPT_SETUP = (
    "w:headerReference",
    "w:footerReference",
    "w:pgSz",
    "w:pgMar",
    "w:pgBorders",
    "w:pgNumType",
    "w:titlePg",
)
# Settings that would make Word ask a question, or that point at what is not kept.
DROPPED_SETTINGS = (
    "w:updateFields",
    "w:attachedTemplate",
    "w:mailMerge",
    "w:footnotePr",
    "w:endnotePr",
    "w:docVars",
)


def open_template(path: Path) -> Any:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > LARGEST_UNPACKED:
                raise InputError(
                    f"template {path} unpacks to more than {LARGEST_UNPACKED // 2**20} MiB"
                )
            return docx.Document(_as_document(archive))
    except OSError as error:
        raise InputError(f"cannot read template {path}: {error.strerror or error}") from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        OpcError,
        etree.LxmlError,
        KeyError,
        ValueError,
        RuntimeError,
    ) as error:
        raise InputError(
            f"template {path} is not a readable Word document; save it from Word as .docx"
        ) from error


def template_package(path: Path, outline: Outline) -> Package:
    """The template's styles, and the page setup, header and footer of its first section."""
    document = open_template(path)
    document.element.body.get_or_add_sectPr()
    section = document.sections[0]
    setup = next(document.element.iter(qn("w:sectPr")))
    _drop_old_content(document, setup)
    ids = _complete_styles(document, outline)
    _set_language(document, outline.locale)
    _number_pages(section, ids["footer"])
    # Asking for the properties makes their part if there is none.
    document.core_properties.title = ""
    properties = document.part.package.part_related_by(RELATIONSHIP_TYPE.CORE_PROPERTIES)
    document.save(stream := io.BytesIO())
    with zipfile.ZipFile(stream) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    main_name = document.part.partname.membername
    parts[main_name] = main_part(etree.tostring(setup, encoding="unicode")).encode()
    parts[properties.partname.membername] = core_properties(outline).encode()
    return Package(parts, main_name, ids, _text_width(section))


def _as_document(archive: zipfile.ZipFile) -> io.BytesIO:
    """A .dotx differs from a .docx only in one content type, for which python-docx refuses it."""
    stream = io.BytesIO()
    template_type = f"{WORD_TYPE}.template.main+xml".encode()
    with zipfile.ZipFile(stream, "w") as copied:
        for name in dict.fromkeys(archive.namelist()):
            content = archive.read(name)
            if name == "[Content_Types].xml":
                content = content.replace(template_type, CONTENT_TYPE.WML_DOCUMENT_MAIN.encode())
            copied.writestr(name, content)
    return stream


def _drop_old_content(document: Any, setup: Any) -> None:
    for child in list(setup):
        if child.tag not in map(qn, KEPT_SETUP):
            setup.remove(child)
    used = set(setup.xpath(".//@r:id"))
    for key, relation in list(document.part.rels.items()):
        kind = relation.reltype.rpartition("/")[2]
        if kind not in KEPT_PARTS or (kind in ("header", "footer") and key not in used):
            del document.part.rels[key]
    package = document.part.package
    for key, relation in list(package.rels.items()):
        if relation.reltype == RELATIONSHIP_TYPE.THUMBNAIL:
            del package.rels[key]
    for name in DROPPED_SETTINGS:
        for setting in document.settings.element.findall(qn(name)):
            document.settings.element.remove(setting)
    document.settings.part.rels.clear()


def _complete_styles(document: Any, outline: Outline) -> dict[str, str]:
    """Add the missing styles, and give the id of each. A Russian Word calls "heading 1" `1`."""
    root = document.styles.element
    present = {(style.name_val or "").lower(): style.styleId for style in root.style_lst}
    taken = set(present.values())
    looks = styles.needed_styles(outline)
    ids = {}
    for name in (styles.NORMAL, *looks):
        free = styles.default_id(name)
        while free in taken:
            free += "_"
        ids[name] = escape(present.get(name.lower()) or free)
    for name, look in looks.items():
        if name.lower() not in present:
            root.append(_element(styles.style_xml(name, look, ids)))
    return ids


def _set_language(document: Any, locale: str) -> None:
    languages = document.styles.element.xpath("w:docDefaults//w:lang | w:style//w:lang")
    for language in languages:
        language.set(qn("w:val"), locale)


def _number_pages(section: Any, style: str) -> None:
    """Add page numbers to the footer, unless the template has them somewhere."""
    for strip in (section.header, section.footer):
        if not strip.is_linked_to_previous:
            codes = strip.part.element.xpath(".//w:instrText/text() | .//w:fldSimple/@w:instr")
            if any("PAGE" in code.upper().split() for code in codes):
                return
    numbers = markup.paragraph(style, markup.page_number(), '<w:jc w:val="right"/>')
    section.footer.part.element.append(_element(numbers))


def _element(xml: str) -> Any:
    return parse_xml(f"<root {markup.NAMESPACES}>{xml}</root>")[0]


def _text_width(section: Any) -> int:
    if not section.page_width:
        return PAGE_WIDTH - 2 * SIDE_MARGIN
    margins = (section.left_margin, section.right_margin, section.gutter)
    return section.page_width.twips - sum(margin.twips for margin in margins if margin)
