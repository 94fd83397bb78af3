"""This server's addresses, as its users open them."""

from fastapi import Request

PREFIX = "/api/v1"


def api_root(request: Request) -> str:
    return _root(request) + PREFIX


def link_to(request: Request, screen: str, secret: str) -> str:
    """The secret follows the #, so it reaches no log."""
    return f"{_root(request)}/#/{screen}/{secret}"


def _root(request: Request) -> str:
    return str(request.app.state.site.settings.public_url or request.base_url).rstrip("/")
