"""Refusals that only a server has."""

from typing import Any

from vereda.errors import VeredaError


class NotSignedIn(VeredaError):
    """There is no valid session, token or signature."""


class Forbidden(VeredaError):
    """The user's role does not allow it."""


class NotFound(VeredaError):
    """It does not exist, or the user may not know that it does."""


class Conflict(VeredaError):
    """The request assumed a state that has changed. `facts` go to the client with the message."""

    def __init__(self, message: str, **facts: Any) -> None:
        super().__init__(message)
        self.facts = facts
