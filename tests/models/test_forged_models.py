"""No file, and no tree put together by hand, gets past the checks to a kernel or a crash."""

import copy
import dataclasses
import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import discerna as dc
from discerna.models import storage
from tests.models import zoo
from tests.outcomes import Faults, uses

SAVED = {
    path.stem: json.loads(path.read_text())["model"]
    for path in sorted((Path(__file__).parent / "saved").glob("*.json"))
    if path.stem != "outputs"
}
SAVED |= {name: json.loads(own.to_json())["model"] for name, own in zoo.prepared_models().items()}
ROWS = dc.Table(zoo.table(30, shift=500, words=[*zoo.WORDS, "unseen"]))
TREES = ["decomposition", "tree", "oblique_tree"]
FORGERIES = [
    *(None, True, -1, 0, 1, 2, 0.5, 255, 2**31 - 1, 2**32, -(2**63), 10**400, 1e308, "", "whole"),
    *("|O", "|b1", "|u1", "<i4", "<u4", "<i8", "<u8", "<f2", "<f4", "<f8", "<M8[s]", "<m8[M]"),
    *([], [[]], [0], [10**12, 0], [-1, 1], {"map": []}, {"same": 0}, {"kind": "Popen"}),
    *({"float": "nan"}, {"float": "inf"}, {"written": "0.1"}, {"bytes": "00"}),
    {"array": "<f8", "shape": [10**12, 0], "values": []},
    {"array": "<i4", "shape": [0], "values": []},
    {"array": "<M8[s]", "shape": [], "values": [-(2**63)]},
]


def signed(content):
    document = {"format": "discerna", "version": 1, "sha256": storage._digest(content)}
    return json.dumps(document | {"model": content})


def places_in(content, path=""):
    for key in content if isinstance(content, dict) else range(len(content)):
        yield content, key, f"{path}/{key}"
        if isinstance(content[key], dict | list):
            yield from places_in(content[key], f"{path}/{key}")


def forged(name, rng):
    """A saved model with a change or two, and where they are."""
    content, changes = json.loads(json.dumps(SAVED[name])), []
    for _ in range(1 + (rng.random() < 0.2)):
        places = list(places_in(content))
        fields = [place for place in places if isinstance(place[1], str)]
        among = fields if rng.random() < 0.6 else places
        holder, key, path = among[rng.integers(len(among))]
        old, way = holder[key], rng.integers(4)
        if way == 0 and isinstance(old, int | float):
            holder[key] = old + int(rng.choice([-2, -1, 1, 2]))
        elif way == 0 and isinstance(old, list):
            holder[key] = [old[1:], old[:-1], old + old[-1:], old[::-1]][rng.integers(4)]
        elif way == 0 and isinstance(old, dict) and old.get("shape"):
            kept = old["values"][1:] if rng.random() < 0.5 else old["values"] * 2
            holder[key] = old | {"values": kept, "shape": [-1, *old["shape"][1:]]}
        elif way == 1:
            alike = [h[k] for h, k, _ in places if type(h[k]) is type(old)]
            holder[key] = copy.deepcopy(alike[rng.integers(len(alike))])
        else:
            holder[key] = copy.deepcopy(FORGERIES[rng.integers(len(FORGERIES))])
        changes.append(f"{path} = {holder[key]!r:.50}")
    return signed(content), changes


def fuzz(name, seeds):
    """The faults, and how many of the files loaded."""
    faults, models = Faults(), []
    for seed in seeds:
        text, changes = forged(name, np.random.default_rng(seed))
        before = len(models)
        faults.attempt((seed, changes), lambda text=text: models.append(dc.from_json(text)))
        for model in models[before:]:
            for verb, use in uses(model, ROWS).items():
                faults.attempt((seed, verb, changes), use)
    return faults, len(models)


@pytest.mark.parametrize("name", SAVED)
def test_a_forged_file_is_refused_or_works(name):
    faults, loaded = fuzz(name, range(80))
    assert faults == {}
    assert 0 < loaded < 80


@pytest.mark.parametrize("depth", [100, 400, 900, 990, 5000])
def test_deep_nesting_is_refused(depth):
    text = signed("here").replace('"here"', "[" * depth + "]" * depth)
    with pytest.raises(ValueError, match="damaged"):
        dc.from_json(text)


def test_an_empty_array_cannot_claim_a_huge_length():
    content = SAVED["tree"] | {"classes": {"array": "<f8", "shape": [10**12, 0], "values": []}}
    with pytest.raises(ValueError, match="longer than its values"):
        dc.from_json(signed(content))


def arrays_of(tree):
    for part in ("nodes", "branches"):
        for field in dataclasses.fields(getattr(tree, part)):
            if isinstance(array := getattr(getattr(tree, part), field.name), np.ndarray):
                yield part, field.name, array


def replaced(tree, part, **changes):
    return dataclasses.replace(tree, **{part: dataclasses.replace(getattr(tree, part), **changes)})


@pytest.mark.parametrize("name", TREES)
def test_a_tree_changed_by_hand_is_checked_before_it_routes(name):
    tree = dc.from_json(signed(SAVED[name]))
    tree.apply(ROWS)
    for part, field, array in arrays_of(tree):
        if field == "classes" or not array.size:
            continue
        wrong = [array[:-1], array[None], array.astype(object), array.tolist(), None]
        if field != "counts":
            wrong.append(np.full_like(array, np.iinfo(array.dtype).max))
        for other in wrong:
            with pytest.raises(ValueError, match="do not fit together"):
                replaced(tree, part, **{field: other}).apply(ROWS)


def test_branches_are_checked_again_against_other_nodes():
    first, second = (dc.from_json(signed(SAVED[name])) for name in TREES[:2])
    for tree, other in ((first, second), (second, first)):
        with pytest.raises(ValueError, match="do not fit together"):
            dataclasses.replace(tree, nodes=other.nodes).apply(ROWS)


def test_parents_in_a_ring_are_refused():
    tree = dc.from_json(signed(SAVED["tree"]))
    ring = replaced(tree, "nodes", parents=np.arange(len(tree.nodes)))
    with pytest.raises(ValueError, match="nodes and parents"):
        ring.conditions_to(1)


@pytest.mark.parametrize("name", TREES)
def test_a_checked_tree_cannot_be_changed_in_place(name):
    tree = dc.from_json(signed(SAVED[name]))
    expected = tree.apply(ROWS).tolist()
    for same in (tree, pickle.loads(pickle.dumps(tree)), copy.deepcopy(tree)):
        arrays = [array for _, _, array in arrays_of(same)]
        arrays += [same.nodes.child_counts, same.nodes.first_children]
        assert not any(array.flags.writeable for array in arrays)
    for part, field, array in arrays_of(tree):
        own = array.copy()
        same = replaced(tree, part, **{field: own})
        own[:] = 100
        assert same.apply(ROWS).tolist() == expected
