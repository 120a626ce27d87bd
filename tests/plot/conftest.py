import matplotlib
import pytest
from matplotlib import pyplot as plt
from sklearn.datasets import load_iris


@pytest.fixture(autouse=True)
def _close_figures():
    matplotlib.use("Agg")
    yield
    plt.close("all")


@pytest.fixture(scope="session")
def iris():
    source = load_iris()
    names = ["sepal length", "sepal width", "petal length", "petal width"]
    columns = dict(zip(names, source.data.T, strict=True))
    return columns | {"species": source.target_names[source.target]}
