import dataclasses
import json
import os
import pickle
from pathlib import Path

import pytest

import discerna as dc
from discerna.models import encoding
from tests.models import zoo

FIRST_MODELS = zoo.models()
MODELS = FIRST_MODELS | zoo.prepared_models()
SAVED = Path(__file__).parent / "saved"
NEW = zoo.table(60, shift=500, words=[*zoo.WORDS, "unseen"])


@pytest.mark.parametrize("name", MODELS)
def test_a_model_comes_back_whole(name, tmp_path):
    model = MODELS[name]
    text, outputs = model.to_text(), repr(zoo.outputs(model, NEW))
    model.save(tmp_path / "model.json")
    for again in (dc.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model))):
        assert (type(again), again.to_text(), again.to_sql()) == (type(model), text, model.to_sql())
        assert repr(zoo.outputs(again, NEW)) == outputs
        assert again.to_json() == model.to_json()


@pytest.mark.parametrize("name", FIRST_MODELS)
def test_files_of_format_version_1_still_open(name):
    expected = json.loads((SAVED / "outputs.json").read_text())[name]
    found = zoo.outputs(dc.load(SAVED / f"{name}.json"), NEW.head(20))
    assert json.dumps(found, default=str) == json.dumps(expected)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[: len(text) // 2], "is damaged or is no discerna model"),
        (lambda text: "[" * 100_000, "is damaged or is no discerna model"),
        (lambda text: "{}", "JSON, but no discerna model"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "install a newer release"),
        (lambda text: text.replace("whole", "while"), "checksum"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        dc.from_json(change(MODELS["tree"].to_json()))


def test_a_failed_save_leaves_the_earlier_file(tmp_path, monkeypatch):
    path = tmp_path / "model.json"
    MODELS["tree"].save(path)

    def disk_is_full(_):
        raise OSError("no space")

    monkeypatch.setattr(os, "fsync", disk_is_full)
    with pytest.raises(OSError, match="no space"):
        MODELS["cuts"].save(path)
    assert (list(tmp_path.iterdir()), type(dc.load(path))) == ([path], dc.Tree)


def test_a_class_can_gain_a_field_or_a_new_name_and_still_open_its_files(monkeypatch):
    @dataclasses.dataclass(frozen=True, repr=False)
    class Renamed(dc.Selection):
        note: str = "none"

    monkeypatch.setitem(encoding.KINDS, "Selection", Renamed)
    model = dc.load(SAVED / "selection.json")
    assert (type(model), model.note, len(model.columns)) == (Renamed, "none", 3)
