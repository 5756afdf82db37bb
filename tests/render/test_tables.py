"""Rows written as tables. All text is fictional."""

import csv
import json
import tracemalloc
import zipfile
from datetime import date, datetime

import numpy
import openpyxl
import pandas
import pyarrow.parquet
import pytest
from python_calamine import CalamineWorkbook

import svodka
from svodka.model import Article
from svodka.render import workbook
from svodka.render.tables import write_table
from svodka.run_report import Report

MOMENT = datetime.fromisoformat("2026-10-05T12:30:00+03:00")
FORMULAS = ["=1+1", "+7 900", "-A1", "@SUM(A1)", "'=x", "{=1}", "<r>&</r>"]


def written(path, records):
    write_table(records, path, report := Report())
    return report.warnings


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".xlsx", ".parquet"])
def test_what_is_written_reads_back(tmp_path, suffix):
    titles = [title for title in FORMULAS if "<" not in title]
    articles = [
        Article(f"00{n}", title, 'Раз, "два";\nтри.', "https://v.example/я", "Вестник", MOMENT)
        for n, title in enumerate(titles)
    ]
    svodka.read(articles).write(tmp_path / f"rows{suffix}")
    assert list(svodka.read(tmp_path / f"rows{suffix}")) == articles


def test_text_never_becomes_a_formula(tmp_path):
    records = [{"=name": text, "number": -5} for text in FORMULAS]
    written(tmp_path / "t.xlsx", records)
    cells = openpyxl.load_workbook(tmp_path / "t.xlsx").active["A"]
    assert [(cell.value, cell.data_type) for cell in cells[1:]] == [(t, "s") for t in FORMULAS]
    written(tmp_path / "t.csv", records)
    rows = list(csv.reader((tmp_path / "t.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row[0] for row in rows[:6]] == ["'=name", *(f"'{text}" for text in FORMULAS[:5])]
    assert rows[1][1] == "-5"


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (numpy.float32(0.9), 0.9),
        (numpy.arange(2), [0, 1]),
        (numpy.datetime64("2026-10-05T12:30", "ns"), "2026-10-05T12:30:00"),
        (float("nan"), None),
        (pandas.NaT, None),
        (pandas.Timestamp(MOMENT), "2026-10-05T12:30:00+03:00"),
        (2**70, str(2**70)),
        ({1: ("a", {"b"})}, {"1": ["a", ["b"]]}),
    ],
)
def test_odd_values(tmp_path, value, expected):
    for suffix in (".jsonl", ".csv", ".xlsx", ".parquet"):
        assert written(tmp_path / f"t{suffix}", [{"value": value}]) == []
    assert json.loads((tmp_path / "t.jsonl").read_bytes()) == {"value": expected}


def test_late_and_mixed_columns(tmp_path):
    written(tmp_path / "t.parquet", [{"a": 1, "b": ("x",)}, {"a": "one", "c": {}}])
    assert pyarrow.parquet.read_table(tmp_path / "t.parquet").to_pylist() == [
        {"a": "1", "b": ["x"], "c": None},
        {"a": "one", "b": None, "c": "{}"},
    ]


@pytest.mark.parametrize("text", ["я" * 40_000, "🙂" * 20_000], ids=["letters", "emoji"])
def test_a_text_too_long_for_excel_is_cut_with_a_warning(tmp_path, text):
    (warning,) = written(tmp_path / "t.xlsx", [{"text": text}])
    cell = openpyxl.load_workbook(tmp_path / "t.xlsx").active["A2"].value
    assert "32,767" in warning
    assert len(cell.encode("utf-16-le")) == 2 * 32_767
    assert cell.endswith("…")


def test_a_workbook_keeps_odd_text_dates_and_columns_in_any_order(tmp_path):
    texts = [" edges ", "bell\x07\rreturn\nline", "_x0041_", "]]> & <t>", "\uffff\ud800"]
    local, link = MOMENT.replace(tzinfo=None), "https://v.example/?a=1&b=2#top"
    records = [{"text": text, "n": 0.5} for text in texts]
    records += [{"late": date(2026, 10, 5), "n": True, "text": link}, {"n": local, "late": 2**60}]
    written(tmp_path / "t.xlsx", records)
    book = CalamineWorkbook.from_path(tmp_path / "t.xlsx")
    rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [row[0] for row in rows[:5]] == ["text", *texts[:4]]
    assert rows[6:] == [[link, True, date(2026, 10, 5)], ["", local, str(2**60)]]
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    assert (sheet["A7"].hyperlink.target, sheet.freeze_panes) == (link, "A2")
    assert (sheet.auto_filter.ref, sheet["C1"].font.bold) == ("A1:C8", True)


def test_links_past_excels_limit_stay_as_text(tmp_path):
    urls = [f"https://v.example/{number}" for number in range(70_000)]
    (warning,) = written(tmp_path / "t.xlsx", ({"url": url} for url in urls))
    archive = zipfile.ZipFile(tmp_path / "t.xlsx")
    assert "65,530" in warning
    assert archive.read("xl/worksheets/sheet1.xml").count(b"<hyperlink ") == 65_530
    assert archive.read("xl/sharedStrings.xml").count(b"https://") == 70_000


def test_rows_past_excels_limit_go_to_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ROWS", 3)
    (warning,) = written(tmp_path / "t.xlsx", [{"n": number} for number in range(3)])
    sheets = [list(sheet.values) for sheet in openpyxl.load_workbook(tmp_path / "t.xlsx")]
    assert "further sheets" in warning
    assert sheets == [[("n",), (0,), (1,)], [("n",), (2,)]]


def test_an_unknown_format_is_a_wrong_call(tmp_path):
    with pytest.raises(svodka.UsageError, match=r"t\.xls.*\.xlsx"):
        written(tmp_path / "t.xls", [])


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
def test_memory_follows_the_cells_given(tmp_path, suffix):
    def peak(rows):
        tracemalloc.start()
        written(tmp_path / f"t{suffix}", ({f"c{n}": n} for n in range(rows)))
        _, size = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return size

    peak(1)
    assert peak(800) < 10 * peak(80)


def test_a_huge_and_nearly_empty_parquet_table_is_refused(tmp_path):
    with pytest.raises(svodka.OutputError, match=r"10,000,000 cells.*\.jsonl"):
        written(tmp_path / "t.parquet", ({f"c{n}": n} for n in range(4000)))
    assert list(tmp_path.iterdir()) == []
