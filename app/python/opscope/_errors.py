"""What Opscope raises and warns with."""


class Error(Exception):
    """What went wrong, in a sentence. For a fault in a query, `line` and `column` count from 1."""

    __module__ = "opscope"

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.line = line
        self.column = column


class ModelWarning(UserWarning):
    """What the command line prints as a warning, such as absent weights or an incomplete answer."""

    __module__ = "opscope"
