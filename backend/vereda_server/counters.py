"""Metrics that only grow. Every process adds its own to the database, so any can give the total."""

import json
import threading
from collections import defaultdict

from sqlalchemy import Engine
from sqlalchemy.dialects import postgresql, sqlite

from vereda_server.models import Counter


def series(name: str, **labels: object) -> str:
    """As Prometheus writes it."""
    pairs = ",".join(f"{label}={json.dumps(str(value))}" for label, value in labels.items())
    return f"{name}{{{pairs}}}" if pairs else name


class Counters:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._lock = engine, threading.Lock()
        self._unstored: defaultdict[str, float] = defaultdict(float)

    def add(self, name: str, amount: float = 1, **labels: object) -> None:
        with self._lock:
            self._unstored[series(name, **labels)] += amount

    def flush(self) -> None:
        with self._lock:
            taken, self._unstored = self._unstored, defaultdict(float)
        if not taken:
            return
        insert = (sqlite if self._engine.name == "sqlite" else postgresql).insert(Counter)
        added = insert.on_conflict_do_update(
            index_elements=["series"], set_={"value": Counter.value + insert.excluded.value}
        )
        # In order, so that two processes never wait for each other's rows.
        rows = [{"series": name, "value": taken[name]} for name in sorted(taken)]
        try:
            with self._engine.begin() as connection:
                connection.execute(added, rows)
        except Exception:
            for name, amount in taken.items():
                self.add(name, amount)
            raise
