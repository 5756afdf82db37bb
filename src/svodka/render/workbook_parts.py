"""The parts of an Excel file around its cells (ECMA-376, SpreadsheetML), and their archive.

They are written here because XlsxWriter takes four times as long.
"""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from html import escape

from svodka.codec import well_formed
from svodka.render.records import batched
from svodka.render.word.elements import DECLARATION, RELATIONSHIP

# The attributes that give a cell one of the styles of `_STYLES`.
HEADER, DATE, TIME, LINK = (f's="{number}"' for number in range(1, 5))

_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
# A fourth larger than at the usual level, and five times quicker.
_COMPRESSION = 2
_STRINGS_AT_ONCE = 200
_FONT = '<sz val="11"/>{}<name val="Calibri"/><family val="2"/>'
_DATE_STYLE = (
    '<xf numFmtId="{}" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"'
    ' applyAlignment="1"><alignment horizontal="left"/></xf>'
)
# Excel takes the first two fills for these two, whatever they say.
_STYLES = f"""<styleSheet {_MAIN}><numFmts count="2">
<numFmt numFmtId="164" formatCode="yyyy-mm-dd"/>
<numFmt numFmtId="165" formatCode="yyyy-mm-dd hh:mm"/></numFmts>
<fonts count="3"><font>{_FONT.format("")}</font><font><b/>{_FONT.format("")}</font>
<font><u/>{_FONT.format('<color rgb="FF0000FF"/>')}</font></fonts>
<fills count="3"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill>
<fill><patternFill patternType="solid"><fgColor rgb="FFE9EEF4"/></patternFill></fill></fills>
<borders count="2"><border><left/><right/><top/><bottom/><diagonal/></border>
<border><left/><right/><top/><bottom style="thin"/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="5"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="0" fontId="1" fillId="2" borderId="1" xfId="0" applyFont="1" applyFill="1"
 applyBorder="1"/>{_DATE_STYLE.format(164)}{_DATE_STYLE.format(165)}
<xf numFmtId="0" fontId="2" fillId="0" borderId="0" xfId="0" applyFont="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>"""

# A character that XML cannot hold is written as `_x001B_`, and so is the start of such a text.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_UNWRITABLE_SIGNS = (*map(chr, (*range(9), *range(11, 32))), "\ufffe", "\uffff", "_x")


@dataclass
class Worksheet:
    """A sheet whose cells are already XML."""

    name: str
    # The cells of the first row, and the other rows.
    header: str = ""
    rows: bytearray = field(default_factory=bytearray)
    row_count: int = 1
    widths: Sequence[int] = ()
    # The address that each linked cell leads to.
    links: dict[str, str] = field(default_factory=dict)


@cache
def column_letters(column: int) -> str:
    """A for 0, and AA for 26."""
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def pack_workbook(sheets: Sequence[Worksheet], strings: Iterable[str]) -> bytes:
    """The file. A cell of text holds the number of one of the `strings`."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in _parts(sheets, strings):
            data = (DECLARATION + content).encode() if isinstance(content, str) else content
            # A bare ZipInfo has a fixed date, so the same table gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, _COMPRESSION)
    return stream.getvalue()


def _parts(
    sheets: Sequence[Worksheet], strings: Iterable[str]
) -> Iterator[tuple[str, str | bytearray]]:
    kinds = {f"worksheets/sheet{at}.xml": "worksheet" for at in range(1, len(sheets) + 1)}
    kinds |= {"styles.xml": "styles", "sharedStrings.xml": "sharedStrings"}
    yield "[Content_Types].xml", _content_types({"workbook.xml": "sheet.main"} | kinds)
    yield "_rels/.rels", _relationships([("xl/workbook.xml", "officeDocument")])
    yield "xl/workbook.xml", _workbook(sheets)
    yield "xl/_rels/workbook.xml.rels", _relationships(kinds.items())
    yield "xl/styles.xml", _STYLES
    for number, sheet in enumerate(sheets, 1):
        yield f"xl/worksheets/sheet{number}.xml", _worksheet(sheet, number == 1)
        if sheet.links:
            links = ((link, "hyperlink") for link in sheet.links.values())
            yield f"xl/worksheets/_rels/sheet{number}.xml.rels", _relationships(links)
    yield "xl/sharedStrings.xml", _shared_strings(strings)


def _content_types(kinds: dict[str, str]) -> str:
    overrides = "".join(
        f'<Override PartName="/xl/{name}" ContentType="{_TYPE}.{kind}+xml"/>'
        for name, kind in kinds.items()
    )
    return (
        f'<Types xmlns="{_PACKAGE}/content-types"><Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{overrides}</Types>'
    )


def _relationships(targets: Iterable[tuple[str, str]]) -> str:
    """Each target with its kind. Their ids are numbered from 1."""
    entries = "".join(
        f'<Relationship Id="rId{number}" Type="{RELATIONSHIP}/{kind}" Target="{escape(target)}"'
        + (' TargetMode="External"/>' if kind == "hyperlink" else "/>")
        for number, (target, kind) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{entries}</Relationships>'


def _workbook(sheets: Sequence[Worksheet]) -> str:
    listed = filters = ""
    for at, sheet in enumerate(sheets):
        listed += f'<sheet name="{escape(sheet.name)}" sheetId="{at + 1}" r:id="rId{at + 1}"/>'
        if sheet.widths:
            name = escape(sheet.name.replace("'", "''"))
            filters += (
                f'<definedName name="_xlnm._FilterDatabase" localSheetId="{at}" hidden="1">'
                f"'{name}'!{_range(sheet, '$')}</definedName>"
            )
    return (
        f'<workbook {_MAIN} xmlns:r="{RELATIONSHIP}"><bookViews><workbookView/></bookViews>'
        f"<sheets>{listed}</sheets>{_within('definedNames', filters)}</workbook>"
    )


def _worksheet(sheet: Worksheet, is_first: bool) -> bytearray:
    """The sheet's XML, which takes the place of its rows."""
    frozen = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    columns = "".join(
        f'<col min="{at}" max="{at}" width="{width}.7" customWidth="1"/>'
        for at, width in enumerate(sheet.widths, 1)
    )
    links = "".join(
        f'<hyperlink ref="{cell}" r:id="rId{at}"/>' for at, cell in enumerate(sheet.links, 1)
    )
    filtered = f'<autoFilter ref="{_range(sheet)}"/>' if columns else ""
    sheet.rows[:0] = (
        f'{DECLARATION}<worksheet {_MAIN} xmlns:r="{RELATIONSHIP}">'
        f'<dimension ref="{_range(sheet)}"/><sheetViews>'
        f'<sheetView tabSelected="{is_first:d}" workbookViewId="0">{columns and frozen}</sheetView>'
        f'</sheetViews>{_within("cols", columns)}<sheetData><row r="1">{sheet.header}</row>'
    ).encode()
    sheet.rows += f"</sheetData>{filtered}{_within('hyperlinks', links)}</worksheet>".encode()
    return sheet.rows


def _shared_strings(strings: Iterable[str]) -> bytearray:
    data = bytearray(f"{DECLARATION}<sst {_MAIN}>".encode())
    for batch in batched(strings, _STRINGS_AT_ONCE):
        escaped = '</t></si><si><t xml:space="preserve">'.join(escape(s, False) for s in batch)
        # Searching for each sign by itself is many times quicker than one pattern.
        if any(sign in escaped for sign in _UNWRITABLE_SIGNS):
            escaped = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", escaped)
        data += f'<si><t xml:space="preserve">{well_formed(escaped)}</t></si>'.encode()
    data += b"</sst>"
    return data


def _range(sheet: Worksheet, sign: str = "") -> str:
    last = column_letters(max(len(sheet.widths) - 1, 0))
    return f"{sign}A{sign}1:{sign}{last}{sign}{sheet.row_count}"


def _within(element: str, content: str) -> str:
    """Excel refuses an empty list, so that is left out."""
    return content and f"<{element}>{content}</{element}>"
