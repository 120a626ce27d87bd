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
