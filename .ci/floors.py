"""Print each dependency in pyproject.toml, pinned to the oldest version that it allows."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
for requirements in [project["dependencies"], *project["optional-dependencies"].values()]:
    for requirement in requirements:
        if requirement.startswith(f"{project['name']}["):
            continue
        floor = re.fullmatch(r"([\w.\[\],-]+)>=([\d.]+)(,.*)?", requirement)
        if floor is None:
            raise SystemExit(f"{requirement!r} declares no floor; write it as name>=version")
        print(f"{floor[1]}=={floor[2]}")
