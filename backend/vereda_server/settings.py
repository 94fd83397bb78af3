"""Every setting. Each is read from the environment as VEREDA_ and its name in capitals."""

from pathlib import Path
from typing import Literal

from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

_PACKAGE = Path(__file__).parent


def _bundled(name: str, in_checkout: str) -> Path:
    """A folder that the wheel carries inside the package, and a checkout beside it."""
    return _PACKAGE / name if (_PACKAGE / name).is_dir() else _PACKAGE.parents[1] / in_checkout


MIGRATIONS = _bundled("migrations", "migrations")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="VEREDA_", env_ignore_empty=True)

    data_dir: Path = Field(default=Path("vereda-data"), validate_default=True)
    database_url: str = Field(default="", repr=False, description="Empty: SQLite in data_dir.")
    broker_url: str = Field(default="", repr=False, description="Empty: SQLite in data_dir.")
    public_url: str = Field(default="", description="The address that users open, for links.")
    static_dir: Path = _bundled("static", "frontend/dist")
    max_upload_gb: float = Field(default=50, gt=0)
    import_dir: Path | None = Field(default=None, description="Administrators import from here.")
    stac_catalogues: str = Field(default="", description="Addresses of STAC APIs, with commas.")
    stac_asset_hosts: str = Field(default="", description="Where their files are, with commas.")
    lease_seconds: float = Field(default=90, gt=0, description="A silent job is then retried.")
    max_attempts: int = Field(default=3, ge=1)
    split_seconds: float = Field(default=3, ge=0, description="Longer work is shared out.")
    quick_seconds: float = Field(default=5, gt=0, description="A longer preview then makes way.")
    worker_niceness: int = Field(default=10, ge=0, le=19, description="Of long and review workers.")
    warm_up: bool = Field(default=True, description="Workers compile kernels when they start.")
    log_format: Literal["text", "json"] = "text"
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().resolve()

    @property
    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.data_dir / 'vereda.sqlite'}"

    @property
    def broker(self) -> str:
        return self.broker_url or f"sqla+sqlite:///{self.data_dir / 'queue.sqlite'}"
