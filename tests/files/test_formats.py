import io
from datetime import date, datetime

import numpy as np
import openpyxl
import pytest

ROWS = [
    ["city", "size", "count", "when", "sold", "code"],
    ["Köln", 1.125, 3, date(2024, 1, 15), True, "007"],
    ['Paris, "TX"', 0.1 + 0.7, None, datetime(2024, 2, 3, 9, 30), False, "103"],
]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("rows", [ROWS, [["Sales"], [], *ROWS], [[None, None, *r] for r in ROWS]])
def test_a_workbook_keeps_its_values(read, rows):
    table = read(workbook(sales=rows))
    assert list(table.columns) == ROWS[0]
    for at in (0, 1, 4, 5):
        assert table[ROWS[0][at]].tolist() == [row[at] for row in ROWS[1:]]
    np.testing.assert_array_equal(table["count"], [3, np.nan])
    assert list(table["when"]) == [np.datetime64("2024-01-15"), np.datetime64("2024-02-03T09:30")]


def test_one_of_several_sheets_must_be_named(read):
    book = workbook(old=[["a"], [1]], new=[["a"], [2]])
    with pytest.raises(ValueError, match=r"'old', 'new'.*sheet="):
        read(book)
    assert read(book, sheet="new")["a"].tolist() == [2]
    assert read(book, sheet=1)["a"].tolist() == [1]
    with pytest.raises(ValueError, match=r"sheet='neu'.*'new'"):
        read(book, sheet="neu")
    with pytest.raises(ValueError, match="is for a workbook"):
        read("a\n1\n", sheet="new")


WEKA = """% Trees,\r as surveyed
@RELATION two words
@ATTRIBUTE 'trunk width' INTEGER
@attribute zone {1, 2, NA}
@attribute planted date "yyyy-MM-dd"
@attribute note string
@DATA
1.5,1,2020-01-02,'tall, thin'
% felled
?,NA,?,"?!"
"""
KEEL = """@relation trees
@attribute Id integer[1, 9]
@attribute Width real [0.5, 9.5]
@attribute Kind{oak, elm}
@inputs Width
@outputs Kind
@data
1, 0.5, oak
2, <null>, elm
"""


def test_arff_keeps_declared_types(read):
    table = read(WEKA)
    assert repr(table).endswith(
        "trunk width (number), zone (nominal), planted (date), note (nominal)"
    )
    assert table["trunk width"][0] == 1.5
    assert (table["zone"].tolist(), table["note"].tolist()) == (["1", "NA"], ["tall, thin", "?!"])


def test_sparse_arff(read):
    table = read("@relation r\n@attribute a real\n@attribute b {n,y}\n@data\n{1 y}\n{0 2.5}\n")
    assert (table["a"].tolist(), table["b"].tolist()) == ([0, 2.5], ["y", "n"])


def test_keel_marks_its_inputs_and_class(read):
    table = read(KEEL)
    assert (table.roles.target, table.roles.ignored) == (("Kind",), ("Id",))
    np.testing.assert_array_equal(table["Width"], [0.5, np.nan])
    assert table["Kind"].tolist() == ["oak", "elm"]


@pytest.mark.parametrize("row", ["3, 1.5, ash", "3, 1.5", "3, 5%, 7%"])
def test_a_wrong_arff_row_names_its_line(read, row):
    with pytest.raises(ValueError, match=r"ARFF file is damaged.*line 10"):
        read(KEEL + row)
