"""Workbooks, Parquet and ARFF, and the limits on every format."""

import datetime as dt
import io
import zipfile

import pandas as pd
import pytest

from id3core.tables import read_table, to_xlsx
from tests.tables.helpers import keys, read, refusal, saved, values, workbook

ROWS = [["x", "c"], [1.234, "a"], [2.5, "b"], [3, "a"]]


def ods(rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="S">{"".join(rows)}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return out.getvalue()


def ods_row(texts, rows=1, columns=1):
    cells = "".join(
        f'<table:table-cell table:number-columns-repeated="{columns}"'
        + (
            f' office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
            if text
            else "/>"
        )
        for text in texts
    )
    return f'<table:table-row table:number-rows-repeated="{rows}">{cells}</table:table-row>'


def test_workbook_cells():
    rows = [
        [],
        [None, "x", "when", "ok", "c"],
        [None, 0.1, dt.date(2024, 1, 31), True, 1],
        [None, "#DIV/0!", dt.datetime(2024, 2, 1, 8, 30), False, 0],
    ]
    table = read_table(saved(workbook(Data=rows)))
    assert table.cells().to_numpy().tolist() == [
        ["0.1", "2024-01-31", "TRUE", "1"],
        ["#DIV/0!", "2024-02-01 08:30:00", "FALSE", "0"],
    ]
    assert list(table.kinds.values()) == ["number", "date", "category", "category"]
    assert (table.reading.format, table.reading.header) == ("xlsx", 1)


def test_sheets():
    prose = [["About this survey"], ["It was made in spring."], ["Ask Ann."]]
    data = saved(workbook(Notes=prose, Empty=[], Train=ROWS, Test=[*ROWS, [4, "b"]]))
    table = read_table(data)
    assert (table.reading.sheet, keys(table)) == ("Train", ["sheet"])
    assert read_table(data, sheet="Test").n_rows == read_table(data, sheet=3).n_rows == 4
    assert refusal(read_table, data, sheet="Other").key == "file.no_sheet"
    assert refusal(read_table, data, sheet="Empty").key == "file.empty"


def test_cells_merged_down_fill_their_rows():
    book = workbook(S=[["x", "c"], ["north", "a"], [None, "b"], ["south", "a"], [None, "b"]])
    book["S"].merge_cells("A2:A3")
    assert values(read_table(saved(book))) == ["north", "north", "south", None]


def test_ods():
    margin = ods_row([""], rows=1_048_000, columns=1024)
    table = read_table(ods([*map(ods_row, ROWS), margin]))
    assert (table.reading.format, values(table)) == ("ods", [1.234, 2.5, 3])


def test_parquet():
    frame = pd.DataFrame(
        {
            "x": [0.1 + 0.2, None, 1e-20],
            "n": pd.array([1, None, 30], "Int64"),
            "when": pd.to_datetime(["2024-01-31", None, "2024-02-01 08:00"], format="ISO8601"),
            "c": pd.Categorical(["b", None, "a"]),
        }
    )
    assert read_table(frame.to_parquet()).frame.equals(frame.astype({"c": "str"}))
    assert refusal(read_table, frame.assign(x=[[1], [2], []]).to_parquet()).key == "file.nested"
    assert refusal(read_table, frame[:0].to_parquet()).key == "file.no_rows"


def test_arff_kinds_hold():
    start = (
        "% notes\n@RELATION my data\n@attribute x integer\n@attribute 'a day' date \"yyyy-MM-dd\"\n"
        "@attribute grade {1,2,3} % of three\n@attribute c{y,n}\n@data\n"
    )
    table = read(start + "1,2024-01-01,1,y\n0,?,2,n\n1,2024-01-03,3,y\n")
    assert table.kinds == {"x": "number", "a day": "date", "grade": "category", "c": "category"}
    assert values(table, "grade") == [1, 2, 3]
    assert refusal(read, start + "1,?,4,y\n").values == {"line": 8}


@pytest.mark.parametrize(("name", "most"), [("rows", 300), ("columns", 30), ("cells", 9000)])
@pytest.mark.parametrize("form", ["csv", "xlsx", "parquet"])
def test_limits_are_exact(monkeypatch, name, most, form):
    frame = pd.DataFrame({f"c{n}": ["a", "b"] * 150 for n in range(30)})
    if form == "xlsx":
        data = saved(workbook(S=[list(frame), *frame.to_numpy().tolist()]))
    else:
        data = frame.to_parquet() if form == "parquet" else frame.to_csv(index=False).encode()
    monkeypatch.setenv(f"ID3_MAX_{name.upper()}", str(most))
    assert read_table(data).frame.equals(frame)
    for lower in (most - 1, 2):
        monkeypatch.setenv(f"ID3_MAX_{name.upper()}", str(lower))
        assert f"limit of {lower:,} {name}" in str(refusal(read_table, data))


def test_empty_lines_and_line_breaks_in_cells_are_not_rows(monkeypatch):
    monkeypatch.setenv("ID3_MAX_ROWS", "200")
    assert read("x,c\n" + '"a\nb\nc",y\n\n' * 200 + ",\n" * 500).n_rows == 200


def test_packed_files_count_at_their_unpacked_size(monkeypatch):
    monkeypatch.setenv("ID3_MAX_MEGABYTES", "1")
    rows = [[f"{n}" + "a" * 20_000, "y"] for n in range(100)]
    same = pd.DataFrame({"x": ["a" * 20_000] * 200, "c": "y"})
    repeated = ods([ods_row(["a" * 20_000], rows=20, columns=10)])
    for data in (saved(workbook(S=rows)), same.to_parquet(), to_xlsx(same), repeated):
        assert len(data) < 2**20
        assert refusal(read_table, data).key == "limit.megabytes"
    assert refusal(read_table, b"a,b\n" * 2**19).key == "limit.megabytes"


def test_a_far_away_cell_is_refused_before_the_sheet_is_opened():
    book = workbook(S=ROWS)
    book["S"]["XFD1048576"].number_format = "0.0"
    assert read_table(saved(book)).n_rows == 3
    book["S"]["XFD1048576"] = "x"
    assert refusal(read_table, saved(book)).key == "file.far_cell"
    assert refusal(read_table, ods([ods_row(["x"], 10**6, 1000)])).key == "file.far_cell"
