import inspect
import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import matplotlib.figure
import pytest

import discerna as dc
from discerna.cli import main
from discerna.cuts.find import METHODS
from discerna.files import read_table
from discerna.frugal import find as forests
from discerna.rules import find as rules

SEARCHES = {
    "cuts": ("--method mdlp", lambda t: dc.find_cuts(t, "ill", method="mdlp")),
    "tuples": (
        "--exclude dose --max-size 2",
        lambda t: dc.search_tuples(t, "ill", exclude="dose", max_size=2),
    ),
    "reduct": (
        "--bin mdlp",
        lambda t: dc.find_reduct(dc.find_cuts(t, "ill", method="mdlp").apply(t), "ill"),
    ),
    "tree": ("--max-depth 2", lambda t: dc.grow_tree(t, "ill", max_depth=2)),
    "rules": ("--goal true", lambda t: dc.find_rules(t, "ill", goal=True)),
    "forest": ("--goal TRUE", lambda t: dc.grow_forest(t, "ill", goal=True)),
}


@pytest.mark.parametrize("command", SEARCHES)
def test_a_command_gives_its_functions_model(run, patients, command):
    options, search = SEARCHES[command]
    line, model = f"{command} p.csv --target ill {options}", search(patients)
    assert run(f"{line} --save m.json") == model.to_text() + "\n"
    assert dc.load("m.json").to_text() == model.to_text()
    assert json.loads(run(f"{line} --json")) == json.loads(model.to_json())
    assert len(run("predict m.json p.csv").splitlines()) == 61
    with closing(sqlite3.connect(":memory:")) as database:
        patients.to_pandas().to_sql("p", database)
        assert len(database.execute(f"SELECT {run(f'{line} --sql')} FROM p").fetchall()) == 60


@pytest.mark.parametrize("command", sorted(SEARCHES.keys() - {"reduct"}))
def test_plot_and_help(run, command):
    run(f"{command} p.csv --target ill {SEARCHES[command][0]} --plot m.png")
    assert Path("m.png").read_bytes().startswith(b"\x89PNG")
    assert "--date-format" in run(f"{command} --help")


def test_a_numeric_goal(run):
    assert "sex = 1" in run("rules p.csv --target sex --goal 1")


def test_goals_from_options_or_the_header(run):
    Path("g.csv").write_text(Path("p.csv").read_text().replace("dose", "Dose-"))
    assert run("forest g.csv --header goals").startswith("# Best leaf")
    assert "minimize dose" in run("forest p.csv --minimize dose --columns ward")


@pytest.mark.parametrize("search", ["tree", "forest --goal true"])
def test_predict_reads_columns_as_in_training(run, search):
    run(f"{search} p.csv --target ill --save m.json")
    Path("new.csv").write_text("ward;dose;sex;seen\n1;0,5;0;01/02/2024\n2;0,5;0;03/04/2024\n")
    assert run("predict m.json new.csv") == "prediction\nFalse\nTrue\n"
    assert run("predict m.json new.csv --json").splitlines()[1] == '{"prediction": true}'


def test_predict_prints_the_transformed_table(run):
    Path("new.csv").write_text("id,x\n007,0.5\n1.10,?\n9,4\n")
    dc.find_cuts({"x": [1, 2], "y": [0, 1]}, "y").save("cuts.json")
    assert run("predict cuts.json new.csv") == "id,x\n007,0\n1.10,-1\n9,1\n"
    dc.group_values({"id": ["9", "z"], "y": [0, 1]}, "y").save("groups.json")
    assert run("predict groups.json new.csv").splitlines()[3] == "{'9'},4"


def test_cuts_among_few_candidates(run, patients):
    few = dc.find_cuts(patients, "ill", candidates=3)
    assert few != dc.find_cuts(patients, "ill")
    assert run("cuts p.csv --target ill --candidates 3") == few.to_text() + "\n"


@pytest.mark.parametrize("command", ["tuples", "reduct"])
def test_columns_chosen_after_binning_are_taken_from_raw_files(run, patients, command):
    run(f"{command} p.csv --target ill --bin mdlp --save m.json")
    Path("out.csv").write_text(run("predict m.json p.csv"))
    assert read_table("out.csv")["dose"].tolist() == patients["dose"].tolist()


def test_a_decomposition_bins_raw_files_itself(run, capsys):
    data = {"x": [0.5, 1.0, 7.0, 9.5], "y": list("aabb")}
    dc.decompose(dc.find_cuts(data, "y").apply(data), "y").save("m.json")
    Path("raw.csv").write_text("x\n8.5\n1\n")
    assert run("predict m.json raw.csv").split() == ["prediction", "b", "a"]
    Path("either.csv").write_text("x\n1\n0\n")
    assert main(["predict", "m.json", "either.csv"]) == 1
    assert "--values raw or --values bins" in capsys.readouterr().err
    assert run("predict m.json either.csv --values raw").split()[1:] == ["a", "a"]
    assert run("predict m.json either.csv --values bins").split()[1:] == ["b", "a"]
    dc.grow_tree(data, "y").save("m.json")
    assert main(["predict", "m.json", "raw.csv", "--values", "raw"]) == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "COMMAND"),
        ("tree absent.csv --target ill", "'absent.csv': No such file"),
        ("tree p.csv", "--target"),
        ("tree p.csv --target il", "did you mean 'ill'"),
        ("tree p.csv --target ill --exclude dos", "did you mean 'dose'"),
        ("tree p.csv --target ill --max-depth deep", "a whole number"),
        ("tree p.csv --target ill --json --sql", "not allowed"),
        ("tree p.csv --target ill --encoding morse", "--encoding 'morse'"),
        ("tree p.csv --target dose", "--nominal 'dose'"),
        ("rules p.csv --target dose", "`discerna forest --maximize 'dose'`"),
        ("reduct p.csv --target ill --bin mdlp --max-size 1", "--max-size 1"),
        ("rules p.csv --target ward", "--goal"),
        ("rules p.csv --target sex --goal yes", "are 0, 1"),
        ("tree p.csv --target ill --save ./p.csv", "overwrite the input"),
        ("tree p.csv --target ill --plot p.csv", "overwrite the input"),
        ("tree p.csv --target ill --plot tree", ".png"),
        ("tree p.csv --target ill --save absent/m.json", "folder"),
        ("predict p.csv p.csv", "model"),
        ("forest p.csv --target ill --cue-costs dose", "NAME=COST"),
        ("tree p.csv --target ill --dialect cobol", "postgres"),
    ],
)
def test_a_mistake_gets_one_line(capsys, line, message):
    before = Path("p.csv").read_bytes()
    assert main(line.split()) != 0
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err
    assert Path("p.csv").read_bytes() == before


def test_a_closed_pipe_is_quiet():
    command = [sys.executable, "-m", "discerna.cli", "tree", "p.csv", "--target", "ill"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


@pytest.mark.parametrize(
    ("command", "functions"),
    [
        ("cuts", [dc.find_cuts, *METHODS.values()]),
        ("tuples", [dc.search_tuples]),
        ("reduct", [dc.find_reduct]),
        ("tree", [dc.grow_tree, read_table]),
        ("rules", [dc.find_rules, *rules._METHODS.values()]),
        (
            "forest",
            [dc.grow_forest, forests._for_class, forests._for_goals, *forests._METHODS.values()],
        ),
    ],
)
def test_every_option_is_a_flag(run, command, functions):
    options = {name for own in functions for name in inspect.getfullargspec(own).kwonlyargs}
    flags = set(re.findall(r"--([\w-]+)", run(f"{command} --help")))
    assert {name.replace("_", "-") for name in options} <= flags


def test_flags_that_take_pairs(run, patients):
    costly = dc.grow_forest(patients, "ill", goal=True, cue_costs={"dose": 9, "sex": 0.5})
    line = "forest p.csv --target ill --goal true --cue-costs dose=9 sex=0.5"
    assert run(line) == costly.to_text() + "\n"
    run("cuts p.csv --target ill --method mdlp --fixed dose=1,2.6 --save m.json")
    assert {1, 2.6} <= set(dc.load("m.json")["dose"].tolist())


@pytest.mark.parametrize(
    ("option", "name", "content"),
    [
        ("--save", "notes.json", b'{"format": "other"}'),
        ("--save", "q.csv", b"a,b\n1,2\n"),
        ("--plot", "report.pdf", b"%PDF-1.4 a report"),
        ("--plot", "notes.png", b"no picture"),
    ],
)
def test_other_files_are_never_replaced(capsys, option, name, content):
    Path(name).write_bytes(content)
    assert main(["tree", "p.csv", "--target", "ill", option, name]) == 1
    assert "would overwrite a file that is no" in capsys.readouterr().err
    assert Path(name).read_bytes() == content


@pytest.mark.parametrize("picture", ["m.png", "m.svg", "m.pdf"])
def test_a_model_and_a_picture_are_replaced(run, picture):
    matplotlib.figure.Figure().savefig(picture)
    dc.Rule.parse("dose > 1").save("m.json")
    before = Path(picture).read_bytes()
    run(f"tree p.csv --target ill --save m.json --plot {picture}")
    assert isinstance(dc.load("m.json"), dc.Tree)
    assert Path(picture).read_bytes() != before


def test_sql_in_a_dialect(run, patients):
    expected = dc.grow_tree(patients, "ill").to_sql("mysql")
    assert run("tree p.csv --target ill --dialect mysql") == expected + "\n"
    assert run("cuts p.csv --target ill --sql --dialect mysql").rstrip().endswith("`")
