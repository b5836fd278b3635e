"""How an operation says no. The message is a plain sentence that any interface may show."""

from typing import Any


class Refused(Exception):
    """The request makes sense, but not now."""

    care: Any = None  # a kind word for the sender, if what they typed raised a concern

    def __init__(self, message: str, code: str, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.field = field


class Invalid(Refused):
    """The request itself is wrong."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message, "invalid", field)


class TooFast(Refused):
    def __init__(self, message: str) -> None:
        super().__init__(message, "too_fast")
