"""Expiring signatures that open one layer's tiles where no header can be sent."""

import hmac
import re
import time

from vereda_server.errors import NotSignedIn

_DAY_S = 86_400
_VALID_DAYS = 7


def sign(key: bytes, user_id: int, project_id: int, layer: str) -> str:
    # Whole days keep a tile's address the same all day, so the browser's cache can answer.
    expires = (int(time.time()) // _DAY_S + _VALID_DAYS + 1) * _DAY_S
    return _signature(key, user_id, expires, project_id, layer)


def signer(key: bytes, signature: str, project_id: int, layer: str) -> int:
    """The user who was given this signature. Their rights are still checked on every tile."""
    if parts := re.fullmatch(r"([0-9]{1,10})\.([0-9]{1,12})\.[0-9a-f]+", signature):
        user_id, expires = int(parts[1]), int(parts[2])
        genuine = _signature(key, user_id, expires, project_id, layer)
        if hmac.compare_digest(signature, genuine) and expires > time.time():
            return user_id
    raise NotSignedIn(
        "This tile address is wrong or has expired. Ask for the layer's TileJSON again."
    )


def _signature(key: bytes, user_id: int, expires: int, project_id: int, layer: str) -> str:
    code = hmac.digest(key, f"{user_id}.{expires}.{project_id}.{layer}".encode(), "sha256")
    return f"{user_id}.{expires}.{code[:20].hex()}"
