"""From two real tables to models small enough to read, scored on held-out rows."""

import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split
from vega_datasets import local_data

import discerna as dc


def show(title: str, frame: pd.DataFrame, target: str, goal: str) -> None:
    train, test = train_test_split(frame, test_size=0.3, random_state=0, stratify=frame[target])
    print(f"\n=== {title}: {len(train)} training rows, {len(test)} held out ===\n")

    cuts = dc.find_cuts(train, target)
    binned = cuts.apply(train)
    print(cuts, end="\n\n")
    print(dc.search_tuples(binned, target, top=3), end="\n\n")

    tree = dc.decompose(binned, target, max_splits=4)
    print(tree)
    right = tree.predict(cuts.apply(test)) == test[target]
    print(f"Held-out accuracy: {right.mean():.1%}\n")

    rules = dc.find_rules(train, target, goal=goal, max_conditions=2)
    print(rules.to_text(max_rules=3))
    right = rules[0].matches(test) == (test[target] == goal)
    print(f"Held-out accuracy of the first rule: {right.mean():.1%}\n")

    frugal = dc.grow_forest(train, target, goal=goal).best
    print(frugal)
    print(f"Held-out accuracy: {frugal.evaluate(test).accuracy:.1%}")


print(f"discerna {dc.__version__}, kernel path: {dc.kernel_path()}")

cancer = load_breast_cancer(as_frame=True)
show(
    "Breast cancer (Wolberg, Street and Mangasarian; shipped by scikit-learn)",
    cancer.data.assign(diagnosis=cancer.target_names[cancer.target]),
    "diagnosis",
    goal="malignant",
)

cars = pd.read_json(local_data.cars.filepath).astype({"Year": "datetime64[s]"})
thrifty = cars.pop("Miles_per_Gallon").dropna().ge(28).map({True: "thrifty", False: "thirsty"})
show(
    "Cars, with text, dates and gaps (StatLib; shipped by vega_datasets)",
    cars.drop(columns="Name").assign(fuel=thrifty).dropna(subset="fuel"),
    "fuel",
    goal="thrifty",
)
