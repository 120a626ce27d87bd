from pathlib import Path

import pytest

from discerna.cli import main
from discerna.files import read_table


@pytest.fixture(autouse=True)
def patients(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wards = ["1", "2", "icu"]
    rows = (f"{n / 4},{wards[n % 3]},{n % 2},{n > 30 or n % 3 == 1}" for n in range(60))
    Path("p.csv").write_text("\n".join(["dose,ward,sex,ill", *rows]))
    return read_table("p.csv")


@pytest.fixture
def run(capsys):
    def run(line):
        status = main(line.split())
        out, err = capsys.readouterr()
        assert (status, err) == (0, "")
        return out

    return run
