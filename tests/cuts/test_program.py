from types import SimpleNamespace

import numpy as np

from discerna.cuts.program import solve_cover


def test_the_solver_stops_when_the_search_does():
    # Each column has one cut, which parts a random fifth of the pairs.
    parts = np.random.default_rng(0).random((40, 150)) < 0.2
    lows = np.broadcast_to(np.arange(40)[:, None], parts.shape)

    def solved(stopped):
        workers = SimpleNamespace(stopped=stopped, each=lambda run, tasks, _: list(map(run, tasks)))
        return solve_cover(lows, lows + parts, 1, 40, 600.0, workers)

    fewest, cuts = solved(stopped=False)
    assert len(cuts) == fewest
    assert parts[cuts].any(axis=0).all()
    assert solved(stopped=True)[0] < fewest
