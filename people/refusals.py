"""How an operation says no. The message is a plain sentence that any interface may show."""

from typing import Any
from uuid import UUID

from msgspec import Struct


class Match(Struct):
    id: UUID
    name: str


class Refused(Exception):
    """The request makes sense, but not now."""

    care: Any = None  # a kind word for the sender, if what they typed raised a concern
    matches: list[Match] | None = None

    def __init__(self, message: str, code: str, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.field = field


class Invalid(Refused):
    """The request itself is wrong."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message, "invalid", field)


class AlreadyListed(Refused):
    """A new name may be one of `matches`. Only a person can say which, or that it is none."""

    def __init__(self, message: str, matches: list[Match], field: str) -> None:
        super().__init__(message, "already_listed", field)
        self.matches = matches


class TooFast(Refused):
    def __init__(self, message: str) -> None:
        super().__init__(message, "too_fast")
