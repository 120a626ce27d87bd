import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest

import discerna as dc
from discerna.cli import main
from discerna.models.storage import save


def trained(run, text, options=""):
    Path("t.csv").write_text(text)
    run(f"tree t.csv --target y --save m.json {options}")


def predicted(run, text, options=""):
    Path("new.csv").write_text(text)
    return list(csv.reader(io.StringIO(run(f"predict m.json new.csv {options}"))))


@pytest.mark.parametrize("text", ["id,x\n1,9\n,\n3,1\n\n", "x\n9\n\n1\n\n", 'x\n9\n""\n1'])
def test_an_empty_row_gets_its_line(run, text):
    trained(run, "x,y\n1,low\n9,high\n?,none\n")
    assert predicted(run, text) == [["prediction"], ["high"], ["none"], ["low"]]


@pytest.mark.parametrize(
    ("training", "options", "new", "expected"),
    [
        ("x,y\n1,a\n2,a\n8,b\n9,b\n-999,b\n", "--missing=-999", "x\n-999.0\n1\n", "ba"),
        ("x,y\nNA,a\nDE,b\n?,b\n", "--not-missing NA", "x\nNA\n?\n", "ab"),
        ("x;y\n1,5;a\n2000;b\n", "", "x\n1.900\n", "b"),
        ("x;y\n1,5;a\n2000;b\n", "", "x;z\n1,900;q\n", "a"),
        ("x;y\n1,5;a\n2000;b\n", "", "x,z\n1.900,q\n", "a"),
        ("x,y\n25/01/2024,a\n25/06/2024,b\n", "", "x\n11/02/2024\n", "a"),
        (
            "x,y\n2024-01-01 10:00:00 UTC,a\n2024-01-01 12:00:00 UTC,b\n",
            "",
            "x\n2024-01-01T12:00+02:00\n",
            "a",
        ),
        ("x,y\n5%,a\n40%,b\n", "", "x\n35%\n", "b"),
        ("x,y\ntrue,a\nfalse,a\n,b\n", "", "x,z\ntrue,1\n,1\n", "ab"),
    ],
)
def test_a_file_is_read_as_in_training(run, training, options, new, expected):
    trained(run, training, options)
    assert predicted(run, new)[1:] == [[label] for label in expected]


def test_a_file_without_a_header(run):
    Path("t.csv").write_text("1.5,a\n7.5,b\n")
    run("tree t.csv --header none --target x1 --save m.json")
    assert run("predict m.json t.csv").split() == ["prediction", "a", "b"]


def test_options_for_reading_are_checked(run, capsys):
    trained(run, "x,y\n1,a\n8,b\n", "--missing=-9")
    Path("m.json").write_text(Path("m.json").read_text().replace('["-9"]', '["8"]'))
    assert main(["predict", "m.json", "t.csv"]) == 1
    save(dc.Rule.parse("x > 1"), "m.json", {"missing": 3})
    assert main(["predict", "m.json", "t.csv"]) == 1
    assert capsys.readouterr().err.count("damaged") == 2


def test_other_columns_stay_as_written(run):
    text = "id,note,x\n007,NA,1.50\n1e3,?,9\n"
    dc.find_cuts({"x": [1, 8], "y": [0, 1]}, "y").save("m.json")
    assert predicted(run, text)[1:] == [["007", "NA", "0"], ["1e3", "?", "1"]]
    trained(run, "x,y\n1,a\n8,b\n")
    assert predicted(run, text, "--keep note x --keep id") == [
        ["note", "x", "id", "prediction"],
        ["NA", "1.50", "007", "a"],
        ["?", "9", "1e3", "b"],
    ]


def test_no_cell_is_a_formula(run):
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)"]
    numbers = ["-5", "-0.25", "+3", "-1e-5", "-8%", "-"]
    trained(run, "x,y\n1,=cmd()\n8,b\n")
    text = "=name,x\n" + "".join(f"{cell},1\n" for cell in formulas + numbers)
    header, *rows = predicted(run, text, "--keep =name")
    assert header[0] == "'=name"
    assert rows == [[cell, "'=cmd()"] for cell in [*(f"'{own}" for own in formulas), *numbers]]
    assert (
        json.loads(run("predict m.json new.csv --json").splitlines()[0])["prediction"] == "=cmd()"
    )


@pytest.mark.parametrize(
    "search", ["tree --max-depth 1", "forest --goal true", "rules --goal true"]
)
def test_probabilities_are_the_training_shares(run, patients, search):
    run(f"{search} p.csv --target ill --save m.json")
    rows = map(json.loads, run("predict m.json p.csv --proba --json").splitlines())
    shares = np.array([row["probability_True"] for row in rows])
    assert len(set(shares)) > 1
    for share in set(shares):
        assert patients["ill"][shares == share].mean() == pytest.approx(share)


@pytest.mark.parametrize("search", ["forest --target ill --goal true", "forest --minimize dose"])
def test_evaluate_is_the_models_own(run, patients, search):
    run(f"{search.replace(' ', ' p.csv ', 1)} --save m.json")
    assert run("evaluate m.json p.csv") == f"{dc.load('m.json').evaluate(patients)}\n"


def test_evaluate_a_tree_by_class(run):
    trained(run, "x,y\n1,1\n5,2\n9,many\n")
    Path("new.csv").write_text("x,truth,w\n1,1,3\n9,1,1\n5,2,1\n")
    lines = run("evaluate m.json new.csv --target truth --weights w").splitlines()
    assert [line.split() for line in lines] == [
        ["On", "5", "rows"],
        ["accuracy", "80.0%"],
        ["balanced_accuracy", "87.5%"],
        [],
        ["class", "rows", "predicted", "right", "recall"],
        ["'1'", "4", "3", "3", "75.0%"],
        ["'2'", "1", "1", "1", "100%"],
    ]
