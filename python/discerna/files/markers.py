"""What stands for a missing value."""

import re

USUAL_MISSING = frozenset(
    ["", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NaT", "NULL", "null", r"\N"]
)


def marked_numbers(markers: frozenset[str]) -> list[float]:
    """The markers that are numbers, and so have many spellings: -999, -999.0, -999,00."""
    numbers = (float(text) for text in markers if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", text))
    return [number for number in numbers if abs(number) < 2**53]
