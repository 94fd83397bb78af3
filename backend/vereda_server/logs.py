"""Log lines that say which job they are about, as text or as JSON."""

import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime

from vereda_server.settings import Settings

_facts: ContextVar[Mapping[str, object]] = ContextVar("facts")


@contextmanager
def about(**facts: object) -> Iterator[None]:
    """Add these fields to whatever is logged within the block."""
    given = {name: value for name, value in facts.items() if value is not None}
    token = _facts.set({**_facts.get({}), **given})
    try:
        yield
    finally:
        _facts.reset(token)


class TextLines(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        facts = "".join(f" {name}={value}" for name, value in _facts.get({}).items())
        return f"{self.formatTime(record)} {record.levelname} {record.message}{facts}"


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **_facts.get({}),
        }
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line, default=str)


def start_logging(settings: Settings) -> None:
    """Libraries report only their warnings."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines() if settings.log_format == "json" else TextLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for package in ("vereda_server", "vereda_worker"):
        logging.getLogger(package).setLevel(settings.log_level.upper())
