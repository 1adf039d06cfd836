"""Files as their authors saved them, and the public tables."""

import csv
import json

import pytest

from id3core.tables import read_table
from tests.conftest import SHARED

WILD = sorted(path.name for path in SHARED.glob("wild/*") if path.name != "expected.json")
PUBLIC = sorted(path.name for path in SHARED.glob("reference/*.json"))


def few_whole(values, n_rows):
    whole = all(float(value).is_integer() for value in values)
    return whole and (len(values) <= 2 or len(values) <= min(5, n_rows / 2))


@pytest.mark.parametrize("name", WILD or ["absent"])
def test_wild_file(shared, name):
    entries = json.loads((shared / "wild/expected.json").read_text(encoding="utf-8"))
    expected = next(entry for entry in entries if entry["file"] == name)
    table = read_table(shared / "wild" / name)
    frame = table.frame
    assert frame.shape == (expected["rows"], expected["columns"])
    numbered = [f"Column {n + 1}" for n in range(expected["columns"])]
    assert list(frame) == (expected["column_names"] or numbered)
    assert frame.isna().sum().sum() == expected["missing_cells"]
    assert frame.nunique().tolist() == expected["distinct_values"]
    for column, kind in zip(frame, expected["kinds"], strict=True):
        declared = name.endswith(".arff")
        if kind == "number" and not declared and few_whole(set(frame[column]), len(frame)):
            kind = "category"
        assert table.kinds[column] == kind, column
    if expected["class_index"] is not None:
        classes = frame.iloc[:, expected["class_index"]]
        assert classes.astype(str).value_counts().to_dict() == expected["class_counts"]
        assert table.target == classes.name or name == "breast-cancer.data"
    assert all(notice.text("zh") != str(notice) for notice in table.notices)


@pytest.mark.parametrize("name", PUBLIC or ["absent"])
def test_public_table(shared, name):
    reference = json.loads((shared / "reference" / name).read_text(encoding="utf-8"))
    with open(shared / reference["csv"], encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    table = read_table(shared / reference["csv"])
    assert list(table.names) == header
    assert table.target == header[-1]
    typed = table.cells()
    for column, texts in zip(header, zip(*rows, strict=True), strict=True):
        assert typed[column].tolist() == list(texts)
        values, kind = table.frame[column], reference["kinds"][column]
        assert values.isna().tolist() == [not text for text in texts]
        read = str if values.dtype == "str" else float
        known = [read(text) for text in texts if text]
        assert values.dropna().tolist() == known
        if read is float and column != table.target:
            kind = "category" if few_whole(set(known), len(rows)) else "number"
        assert table.kinds[column] == kind or not known, column
