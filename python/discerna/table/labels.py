"""Recognizing the labels of training in new rows."""

from collections import Counter
from collections.abc import Hashable
from typing import Any

from discerna.table.arrays import Array
from discerna.table.columns import Column
from discerna.table.from_arrays import from_dictionary, from_list
from discerna.table.lazy import lazy
from discerna.table.matching import are_the_same, check_comparable
from discerna.table.values import exact_list, families, plain_list, spelled

_MANY_LABELS, _MANY_ROWS = 10, 20


def folded(text: str) -> str:
    """Without case and padding, as far as SQL can do the same."""
    return text.strip(" ").lower()


def relabelled(column: Column, labels: list[Any]) -> Column:
    """The column with these labels in place of its own levels."""
    new = from_list(column.name, [*labels, None])
    return from_dictionary(column.name, column.states.codes, new, False)


class Labels:
    """The values that a column held in training."""

    def __init__(self, values: Array) -> None:
        self.values = values

    @lazy
    def known(self) -> set[Hashable]:
        return set(exact_list(self.values))

    @lazy
    def _by_spelling(self) -> dict[str, str]:
        """The labels that case and padding alone do not tell from another."""
        if families(self.values) != {"text"}:
            return {}
        keys = list(map(folded, self.values))
        counts = Counter(keys)
        return {key: text for key, text in zip(keys, self.values, strict=True) if counts[key] == 1}

    @lazy
    def _by_text(self) -> dict[str, Any]:
        """The labels that a text file can only spell, such as intervals and times of day."""
        objects = self.values if "objects" in families(self.values) else ()
        return {text: label for label in objects if (text := spelled(label)) not in self.known}

    def is_loose(self, value: Any) -> bool:
        """Whether a label also matches in another case, or with padding."""
        return isinstance(value, str) and folded(value) in self._by_spelling

    def _respelled(self, text: str) -> Any:
        return self._by_text.get(text, self._by_spelling.get(folded(text), text))

    def recognized(self, column: Column) -> Column:
        """The column as training spelled it. One of many labels, all of them new, is refused."""
        states = column.states
        if are_the_same(self.values, states.levels) or self.known.issuperset(states.code_of):
            return column
        found = plain_list(states.levels)
        respelled = [self._respelled(v) if isinstance(v, str) else v for v in found]
        if respelled != found:
            return relabelled(column, respelled)
        check_comparable(column.name, states.families, families(self.values))
        is_many = len(found) >= _MANY_LABELS or (
            len(found) >= max(len(self.values), 2) and len(column) >= _MANY_ROWS
        )
        if is_many and len(self.values) and self.known.isdisjoint(states.code_of):
            raise ValueError(
                f"none of the {len(found):,} labels of column {column.name!r}, such as "
                f"{found[0]!r}, occurred in training, which had labels such as "
                f"{plain_list(self.values[:1])[0]!r}; spell them as they were then, or train again"
            )
        return column
