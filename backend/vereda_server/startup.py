"""What every server-side command does first."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from vereda.errors import VeredaError, explain

if TYPE_CHECKING:
    from vereda_server.settings import Settings
    from vereda_server.site import Site

_PUBLIC_URL = re.compile(r"(https?://[^\s/?#@]+[A-Za-z0-9/._~%-]*)?")


def read_settings(data_dir: Path | None) -> "Settings":
    from pydantic import ValidationError

    from vereda_server.settings import Settings

    try:
        settings = Settings(data_dir=data_dir) if data_dir else Settings()
    except ValidationError as error:
        raise VeredaError(f"A VEREDA_ setting is wrong: {explain(error.errors())}.") from error
    if not _PUBLIC_URL.fullmatch(settings.public_url):
        raise VeredaError(
            f"VEREDA_PUBLIC_URL is '{settings.public_url}'. Set it to the whole address that "
            "users open, such as https://example.org/vereda."
        )
    return settings


def open_site(data_dir: Path | None, migrate: bool = True) -> "Site":
    from sqlalchemy.exc import OperationalError

    from vereda.formats.ogr import restrict_drivers
    from vereda_server.site import Site

    site = Site(read_settings(data_dir))
    if not os.access(Path(__file__).parent, os.W_OK):  # numba would fail for want of a cache
        os.environ.setdefault("NUMBA_CACHE_DIR", str(site.settings.data_dir / "kernels"))
    restrict_drivers()
    if migrate:
        from vereda_server.database import migrate as migrations

        try:
            migrations.migrate(site.engine)
        except OperationalError as error:
            raise VeredaError(f"The database cannot be opened: {error.orig}") from error
    return site
