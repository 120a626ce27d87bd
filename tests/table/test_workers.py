import threading

import discerna as dc
from discerna.table.workers import Workers, usable_cores
from tests.tables import SEVEN_ROWS


def test_results_come_in_order_and_no_thread_outlives_the_search():
    before = threading.active_count()
    with Workers(3, False, "test") as workers:
        assert workers.each(abs, list(range(0, -50, -1)), seconds=1) == list(range(50))
    assert threading.active_count() == before


def test_omp_num_threads_caps_the_default(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert usable_cores() == 1


def test_progress_is_shown_only_when_asked_for(capsys):
    dc.find_cuts(SEVEN_ROWS, "y")
    assert capsys.readouterr() == ("", "")
    dc.find_cuts(SEVEN_ROWS, "y", progress=True)
    assert "cuts" in capsys.readouterr().err


def test_a_negative_n_jobs_spares_cores_as_in_joblib(monkeypatch):
    monkeypatch.setattr("discerna.table.workers.usable_cores", lambda: 8)
    assert [Workers(n, False, "").threads for n in (None, -1, -2, -8, -99)] == [8, 8, 7, 1, 1]
    assert dc.find_cuts(SEVEN_ROWS, "y", n_jobs=-2) == dc.find_cuts(SEVEN_ROWS, "y")
