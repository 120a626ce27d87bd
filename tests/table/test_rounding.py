import numpy as np
import pytest

import discerna as dc


def times(*texts):
    return np.array(texts, "M8[ns]")


@pytest.mark.parametrize(
    ("values", "cut"),
    [
        ([1.3, 1.4], 1.35),
        ([0.1, 0.2], 0.15),
        ([0.0, 100.9], 50),
        ([-1.0, 1.0], 0),
        ([3, 4], 3.5),
        ([1.7e9 + 49, 1.7e9 + 50], 1_700_000_049.5),
        ([1e-12, 2e-12], 1.5e-12),
        ([1.0, np.nextafter(1, 2)], 1),
        ([np.nextafter(1, 0), 1.0], np.nextafter(1, 0)),
        ([0.0, 5e-324], 0),
        ([-1.7e308, 1.7e308], 0),
        ([-np.inf, 0.0], -np.inf),
        ([7.0, np.inf], 7),
        (np.array([0.1, 0.2], "f4"), np.float32(0.15)),
        (np.array([1, 1 + 2**-23], "f4"), 1),
        ([2**62, 2**62 + 1], 2**62),
        (np.array([2**64 - 3, 2**64 - 1], "u8"), 2**64 - 2),
        (times("2024-01-01", "2024-01-03"), np.datetime64("2024-01-02")),
        (times("2024-01-01", "2024-01-02"), np.datetime64("2024-01-01")),
        (times("2024-01-01T01:00:01", "2024-01-01T23:00"), np.datetime64("2024-01-01T12")),
        (times("2024-01-01", "2024-01-01T00:00:00.000000001"), np.datetime64("2024-01-01")),
    ],
)
def test_a_cut_is_short_and_keeps_its_values_apart(values, cut):
    cuts = dc.find_cuts({"x": values}, [0, 1])
    assert list(cuts["x"]) == [cut]
    assert cuts.apply({"x": values})["x"].tolist() == [0, 1]


def test_random_cuts_lie_within_one_percent_of_the_middle():
    rng = np.random.default_rng(0)
    x = np.sort(rng.normal(size=300) * 10.0 ** rng.integers(-30, 30, 300))
    cuts = dc.find_cuts({"x": x}, np.arange(300) % 2)["x"]
    assert (np.abs(cuts - (x[1:] + x[:-1]) / 2) <= 0.01000001 * np.diff(x)).all()
