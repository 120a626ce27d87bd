"""Draw the pictures in docs/images."""

from pathlib import Path

from sklearn.datasets import load_breast_cancer, load_iris

import discerna as dc

IMAGES = Path(__file__).parents[1] / "docs" / "images"

iris = load_iris(as_frame=True)
flowers = iris.data.assign(species=iris.target_names[iris.target])
cancer = load_breast_cancer(as_frame=True)
tumours = cancer.data.assign(diagnosis=cancer.target_names[cancer.target])

forest = dc.grow_forest(tumours, "diagnosis", goal="malignant", max_depth=3)
figures = {
    "cuts": dc.find_cuts(flowers, "species", method="mdlp").plot(flowers),
    "tree": dc.grow_tree(flowers, "species", criterion="entropy").plot(max_depth=3),
    "frugal_tree": forest.best.plot(),
}
for name, figure in figures.items():
    figure.savefig(IMAGES / f"{name}.png", dpi=100)
