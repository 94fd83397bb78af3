"""One check of access serves a whole screenful of tiles."""

import threading

from cachetools import TTLCache
from fastapi import Request
from sqlalchemy import event
from sqlalchemy.orm import Session

from vereda_server.access import COOKIE, Bearer, identify, open_project
from vereda_server.layers import signatures
from vereda_server.layers.catalogue import find_layer
from vereda_server.layers.layer import Layer
from vereda_server.site import Site

# A right that is withdrawn through another API process lasts this long at most.
_REMEMBERED_S = 1
_admitted: TTLCache[object, Layer] = TTLCache(64, _REMEMBERED_S)
_lock = threading.Lock()


@event.listens_for(Session, "after_commit")
def _forget(_: Session) -> None:
    with _lock:
        _admitted.clear()


def admit(
    site: Site, request: Request, bearer: Bearer, signature: str | None, project_id: int, name: str
) -> Layer:
    """The layer, if the signature, token or cookie may see it."""
    secrets = signature, bearer and bearer.credentials, request.cookies.get(COOKIE)
    key = (site, secrets, project_id, name)
    with _lock:
        layer = _admitted.get(key)
    if layer is None:
        with site.session() as session:
            if signature is None:
                user = identify(request, session, bearer)
            else:
                user = signatures.signer(session, site.signing_key, signature, project_id, name)
            layer = find_layer(open_project(site, session, user, project_id, "see"), name)
        with _lock:
            _admitted[key] = layer
    return layer
