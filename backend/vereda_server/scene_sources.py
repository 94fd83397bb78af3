"""The places beyond uploads that imagery may come from. Only the settings can name them."""

from pathlib import Path

from vereda.formats.stac.catalogue import Catalogue
from vereda_server.errors import Forbidden, NotFound
from vereda_server.settings import Settings


def catalogues(settings: Settings) -> list[str]:
    return _listed(settings.stac_catalogues)


def listed_catalogue(settings: Settings, address: str) -> Catalogue:
    if address not in catalogues(settings):
        raise Forbidden(
            "That catalogue is not listed. An administrator can add it to VEREDA_STAC_CATALOGUES."
        )
    return Catalogue(address, _listed(settings.stac_asset_hosts))


def in_import_folder(settings: Settings, relative: str | Path) -> Path:
    """The file or folder, unless its path or a link leads out of the import folder."""
    if settings.import_dir is None:
        raise NotFound("This server has no import folder. Name one in VEREDA_IMPORT_DIR.")
    root = settings.import_dir.expanduser().resolve()
    try:
        path = (root / relative).resolve(strict=True)
    except (OSError, RuntimeError):
        path = None
    if path is None or not path.is_relative_to(root):
        raise NotFound(f"The import folder has no '{Path(relative).name[:100]}'.")
    return path


def _listed(setting: str) -> list[str]:
    return setting.replace(",", " ").split()
