"""Numbers and aligned columns as plain text."""

from collections.abc import Sequence


def number(count: float) -> str:
    """A count of rows, which weights may have made fractional."""
    return f"{count:,.0f}" if count == int(count) or count >= 1000 else f"{count:.4g}"


def counted(count: float, noun: str) -> str:
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"


def grid(header: Sequence[str], rows: Sequence[Sequence[str]], align: str) -> list[str]:
    """Indented lines of cells, each column aligned left (<) or right (>)."""
    lines = [header, *rows] if header else rows
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    return [
        "  "
        + "  ".join(f"{c:{a}{w}}" for c, a, w in zip(line, align, widths, strict=True)).rstrip()
        for line in lines
    ]
