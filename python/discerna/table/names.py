"""The error for a misspelt column."""


class UnknownColumnError(KeyError, ValueError):
    """A name that is no column of the table, or, with another `lack`, none of a model."""

    def __init__(self, name: str, columns: tuple[str, ...], lack: str = "there is no") -> None:
        super().__init__(name, columns, lack)

    def __str__(self) -> str:
        import difflib  # slow to load, and seldom needed

        name, columns, lack = self.args
        folded = {column.casefold(): column for column in columns}
        nearest = difflib.get_close_matches(name.casefold(), folded, n=1)
        if nearest:
            return f"{lack} column {name!r}; did you mean {folded[nearest[0]]!r}?"
        listed = ", ".join(map(repr, columns[:10])) + (", ..." if len(columns) > 10 else "")
        return f"{lack} column {name!r}; the columns are {listed or 'none'}"
