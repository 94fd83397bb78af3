"""Expiring signatures that open one layer's tiles where no header can be sent."""

import hmac
import re
import time

from sqlalchemy.orm import Session

from vereda_server import accounts
from vereda_server.access import Access
from vereda_server.errors import NotSignedIn
from vereda_server.models import Credential, User

_DAY_S = 86_400
_VALID_DAYS = 7


def sign(access: Access, layer: str) -> str:
    assert access.credential_id is not None, "only a request can be given a signature"
    # Whole days keep a tile's address the same all day, so the browser's cache can answer.
    expires = (int(time.time()) // _DAY_S + _VALID_DAYS + 1) * _DAY_S
    return _signature(
        access.site.signing_key, access.credential_id, expires, access.project.id, layer
    )


def signer(session: Session, key: bytes, signature: str, project_id: int, layer: str) -> User:
    """The user who was given this signature. It ends with the token or session that asked."""
    if parts := re.fullmatch(r"([0-9]{1,10})\.([0-9]{1,12})\.[0-9a-f]+", signature):
        credential_id, expires = int(parts[1]), int(parts[2])
        genuine = _signature(key, credential_id, expires, project_id, layer)
        if hmac.compare_digest(signature, genuine) and expires > time.time():
            credential = accounts.valid_credential(session, Credential.id == credential_id)
            if credential is not None:
                return credential.user
    raise NotSignedIn(
        "This tile address is wrong or has expired. Ask for the layer's TileJSON again."
    )


def _signature(key: bytes, credential_id: int, expires: int, project_id: int, layer: str) -> str:
    code = hmac.digest(key, f"{credential_id}.{expires}.{project_id}.{layer}".encode(), "sha256")
    return f"{credential_id}.{expires}.{code[:20].hex()}"
