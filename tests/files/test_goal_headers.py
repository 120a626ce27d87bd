import pickle

import numpy as np
import pytest

import discerna as dc
from discerna.files import read_table


@pytest.fixture
def cars(tmp_path):
    rows = (f"{n % 7}, {n % 3}, {n}, {100 - n}, {n * 2}, {n > 20}" for n in range(40))
    path = tmp_path / "cars.csv"
    path.write_text("\n".join(["Size, origin, RankX, lbs-, Mpg+, good!", *rows]))
    return path


def test_the_convention_is_asked_for(cars):
    assert not read_table(cars).roles.columns
    table = read_table(cars, header="goals")
    assert table.roles == (("Mpg+",), ("lbs-",), ("good!",), ("RankX",))
    assert "origin (nominal), RankX (number), lbs- (number)" in repr(table)


@pytest.mark.parametrize(
    "derive",
    [
        dc.Table,
        lambda table: pickle.loads(pickle.dumps(table)),
        lambda table: table.take(np.arange(30)),
        lambda table: dc.Table(table, weights=np.arange(40) % 2).counted(),
        lambda table: dc.find_cuts(table, method="width").apply(table),
    ],
)
def test_a_derived_table_grows_the_same_forest(cars, derive):
    table = derive(read_table(cars, header="goals"))
    spelled_out = dc.grow_forest(
        table, maximize="Mpg+", minimize="lbs-", columns=["Size", "origin"]
    )
    assert dc.grow_forest(table).trees == spelled_out.trees


def test_the_class_is_the_default_target_and_marked_columns_are_no_inputs(cars):
    table = read_table(cars, header="goals")
    assert dc.grow_forest(table, goal=True).best.goal.target == "good!"
    assert dc.grow_tree(table, None, prune=False).columns == ("Size", "origin")
    assert dc.grow_tree(table, None, columns=["RankX"], prune=False).columns == ("RankX",)
