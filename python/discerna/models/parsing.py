"""Reading conditions, rules and frugal trees from text, as printed or as people write them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

import numpy as np

from discerna.models.condition import Condition, union
from discerna.models.intervals import Interval, ends_of
from discerna.models.tokens import UNITS, Token, duration, tokenize, unexpected, value_of
from discerna.models.wording import ELSE_IF
from discerna.table.values import families

_BARE = ("word", "number", "date")
_COMPARISONS = ("<", "<=", ">", ">=")
_ENDS_NAME = {*_COMPARISONS, "=", "!=", "in", "not", "is", "and", "or", "then", "if", "else"}
_CONTINUES_TEST = _ENDS_NAME - {"and", "or", "then"}


@dataclass
class WrittenTree:
    conditions: list[Condition] = field(default_factory=list)
    outcomes: list[Any] = field(default_factory=list)
    """One for each condition, and one for the final else if it is written."""
    target: str | None = None
    goal: Any = None
    maximize: list[str] = field(default_factory=list)
    minimize: list[str] = field(default_factory=list)


class Parser:
    def __init__(self, text: str, missing: bool) -> None:
        if not isinstance(text, str):
            raise TypeError(f"there is only text to parse, not {type(text).__name__}")
        if not isinstance(missing, bool | np.bool_):
            raise TypeError(f"missing must be True or False, not {missing!r}")
        tokens = tokenize(text)
        self._text, self._at = text, 0
        self._tokens = [token for token in tokens if token.kind != "note"]
        self._missing = missing or any(token.kind == "note" for token in tokens)
        self._unbracketed_or: int | None = None

    def rule(self) -> list[Condition]:
        """Conditions joined by "and"."""
        self._tokens = [token for token in self._tokens if token.kind != "end"]
        conditions = [] if self._accept("always") else [self._condition()]
        while conditions and self._accept("and"):
            conditions.append(self._condition())
        if len(conditions) > 1 and self._unbracketed_or is not None:
            self._fail("brackets around the parts joined by 'or'", self._unbracketed_or)
        self._expect("<stop>", wanted="'and' or the end")
        return conditions

    def tree(self) -> WrittenTree:
        """Statements "if condition then outcome", and a last "else outcome"."""
        tree = WrittenTree()
        while True:
            while self._accept("<end>", ","):
                pass
            if self._accept("<stop>"):
                return tree
            if len(tree.outcomes) > len(tree.conditions):
                self._fail("nothing after the final else")
            if self._heading("goal"):
                self._goal_into(tree)
            elif verb := self._heading("maximize", "minimize"):
                while not getattr(tree, verb) or self._accept(","):
                    getattr(tree, verb).append(self._name())
            elif self._accept("else", "always") and self._peek().key != "if":
                self._accept(",")
                self._accept("then")
                tree.outcomes.append(self._value())
            else:
                if not self._heading(*ELSE_IF):
                    self._accept("if")
                tree.conditions.append(self._condition())
                self._accept(",")
                self._expect("then", wanted="'then' (a level has one condition)")
                self._accept("then")
                tree.outcomes.append(self._value())

    def _goal_into(self, tree: WrittenTree) -> None:
        """What follows "goal": a value, or "target = value"."""
        has_unit = self._peek().kind == "number" and self._peek(1).key in UNITS
        if self._peek(1 + has_unit).key not in ("<end>", "<stop>"):
            tree.target = self._name()
            self._expect("=", wanted="'='")
        tree.goal = self._value()

    def _heading(self, *words: str) -> str | None:
        is_heading = self._peek().key in words and self._peek(1).key not in _ENDS_NAME
        return self._accept(*words) if is_heading else None

    def _condition(self) -> Condition:
        condition = self._any_of(self._test_or_negation)
        return replace(condition, missing=True) if self._missing else condition

    def _test_or_negation(self) -> Condition:
        if self._peek(1).key != "(" or not self._accept("not"):
            return self._test()
        negated = ~self._any_of(self._test)
        # A missing value passes only where the text says so, as in "not (x is known)".
        if negated.alternatives():
            return replace(negated, missing=False)
        return Condition(negated.column, missing=negated.missing)

    def _any_of(self, read_test: Callable[[], Condition]) -> Condition:
        """Tests of one column joined by "or"."""
        start, bracketed = self._peek().start, self._accept("(")
        parts = [read_test()]
        while self._accept("or"):
            if not bracketed:
                self._unbracketed_or = self._peek().start
            # In "or missing > 3", the word is a column's name.
            if self._peek(1).key not in _CONTINUES_TEST and self._accept("missing"):
                parts.append(Condition(parts[0].column, missing=True))
            else:
                parts.append(read_test())
        if bracketed:
            self._expect(")", wanted="')'")
        if intervals := [interval for part in parts for interval in part.intervals or ()]:
            kinds = families(
                ends_of(intervals) + [value for part in parts for value in part.values]
            )
            if len(kinds) > 1:
                self._fail(f"values of one kind, not {' and '.join(sorted(kinds))}", start)
        try:
            return union(parts)
        except (TypeError, ValueError) as error:
            self._fail(f"a condition ({error})", start)

    def _test(self) -> Condition:
        if self._is_two_sided():
            return self._two_sided()
        name = self._name()
        if self._accept("is"):
            return self._presence(name)
        if sign := self._accept(*_COMPARISONS):
            return self._one_sided(name, sign)
        return self._membership(name)

    def _two_sided(self) -> Condition:
        low, low_sign, name = self._value(), self._accept("<", "<="), self._name()
        high_sign, high = self._expect("<", "<=", wanted="'<' or '<='"), self._value()
        return Condition(name, (Interval(low, high, low_sign == "<=", high_sign == "<="),))

    def _one_sided(self, name: str, sign: str) -> Condition:
        bound, closed = self._value(), "=" in sign
        if "<" in sign:
            return Condition(name, (Interval(high=bound, high_closed=closed),))
        return Condition(name, (Interval(low=bound, low_closed=closed),))

    def _presence(self, name: str) -> Condition:
        negated = self._accept("not") is not None
        word = self._expect("missing", "known", wanted="'missing' or 'known'")
        is_missing = (word == "missing") != negated
        return Condition(name, missing=True) if is_missing else Condition(name, (Interval(),))

    def _membership(self, name: str) -> Condition:
        negated = self._accept("not") is not None
        sign = self._expect("in", "=", "!=", wanted="a comparison, '=', 'in' or 'is'")
        values = []
        if self._accept("{"):
            while not self._accept("}"):
                values.append(self._value())
                if self._peek().key != "}":
                    self._expect(",", wanted="',' or '}'")
        else:
            values.append(self._value())
        excluded = negated != (sign == "!=")
        return Condition(name, values=tuple(dict.fromkeys(values)), excluded=excluded)

    def _is_two_sided(self) -> bool:
        ahead, signs = 0, 0
        while self._peek(ahead).key not in ("<stop>", "<end>", "and", "or", "then", ")"):
            signs += self._peek(ahead).key in ("<", "<=")
            ahead += 1
        return signs > 1

    def _name(self) -> str:
        first = self._peek()
        if self._accept("<name>"):
            return first.text[1:-1].replace("``", "`")
        if self._peek().kind == "text":
            return str(self._value())
        words = []
        while self._peek().kind in _BARE and self._peek().key not in _ENDS_NAME:
            words.append(self._next())
        if not words:
            self._fail("a column name (in backticks, if it is unusual)")
        return self._text[first.start : words[-1].start + len(words[-1].text)]

    def _value(self) -> Any:
        token = self._peek()
        if token.kind not in ("text", *_BARE) or token.key in _ENDS_NAME:
            self._fail("a value (in quotes, if it is unusual)")
        self._next()
        try:
            if token.kind == "number" and self._peek().key in UNITS:
                return duration(int(token.text), UNITS[self._next().key])
            return value_of(token)
        except (ValueError, SyntaxError, OverflowError):
            self._fail(f"a valid {token.kind}", token.start)

    def _peek(self, ahead: int = 0) -> Token:
        return self._tokens[min(self._at + ahead, len(self._tokens) - 1)]

    def _next(self) -> Token:
        self._at += 1
        return self._peek(-1)

    def _accept(self, *keys: str) -> str | None:
        return self._next().key if self._peek().key in keys else None

    def _expect(self, *keys: str, wanted: str) -> str:
        return self._accept(*keys) or self._fail(wanted)

    def _fail(self, wanted: str, start: int | None = None) -> NoReturn:
        raise unexpected(self._text, self._peek().start if start is None else start, wanted)
