"""From two real tables, as they come, to models small enough to read, scored on held-out rows."""

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from vega_datasets import local_data

import discerna as dc


def show(title: str, frame: pd.DataFrame, target: str, goal: str) -> None:
    train, test = train_test_split(frame, test_size=0.3, random_state=0, stratify=frame[target])
    print(f"\n=== {title}: {len(train)} training rows, {len(test)} held out ===\n")

    print(dc.search_tuples(train, target, top=3), end="\n\n")
    cuts = dc.find_cuts(train, target)
    print(cuts, end="\n\n")

    for model in (
        dc.decompose(cuts.apply(train), target, max_splits=4),
        dc.find_rules(train, target, goal=goal, top=3),
        dc.grow_forest(train, target, goal=goal).best,
    ):
        print(model)
        print(f"Held-out accuracy: {(model.predict(test) == test[target]).mean():.1%}\n")

    print("With the target shuffled:")
    shuffled = train.assign(**{target: np.random.default_rng(0).permutation(train[target])})
    print(dc.find_rules(shuffled, target, goal=goal))


print(f"discerna {dc.__version__}, kernel path: {dc.kernel_path()}")

cancer = load_breast_cancer(as_frame=True)
patients = cancer.data.assign(diagnosis=cancer.target_names[cancer.target])
show(
    "Breast cancer, sorted and numbered (Wolberg, Street and Mangasarian; from scikit-learn)",
    patients.sort_values("diagnosis", kind="stable").assign(Id=range(len(patients))),
    "diagnosis",
    goal="malignant",
)

cars = pd.read_json(local_data.cars.filepath).astype({"Year": "datetime64[s]"})
thrifty = cars.pop("Miles_per_Gallon").dropna().ge(28).map({True: "thrifty", False: "thirsty"})
show(
    "Cars, with names, dates and gaps (StatLib; from vega_datasets)",
    cars.assign(fuel=thrifty).dropna(subset="fuel"),
    "fuel",
    goal="thrifty",
)
