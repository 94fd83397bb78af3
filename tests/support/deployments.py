"""Whole deployments on loopback, whose processes a test can stop and start one by one."""

import os
import re
import signal
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

import httpx2
import psycopg

from tests.support import servers
from tests.support.programs import eventually, free_port
from vereda.client import Client

PATIENCE_S = 400


class Embedded:
    """`vereda serve` with SQLite, and its own workers."""

    def __init__(self, folder, **settings):
        self.folder, self.port, self._numbers = folder, free_port(), count()
        self.settings = {f"VEREDA_{name.upper()}": value for name, value in settings.items()}
        self._stack = ExitStack()

    def __enter__(self):
        with self._stack:
            self._start()
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def _start(self):
        serving = servers.vereda_server(self.folder, "--port", self.port, environment=self.settings)
        server = self._stack.enter_context(serving)
        self.url, self.token, self.data = server.url, server.token, server.data
        self.api, self.client = server.process, Client(server.url, server.token, progress=False)

    def run(self, *words):
        log = self.folder / f"{words[0]}-{next(self._numbers)}.log"
        command = [*servers.VEREDA, *words, "--data", self.data]
        return self._stack.enter_context(servers.running(command, log, self.settings))

    def logged(self, pattern):
        return any(re.search(pattern, log.read_text()) for log in self.folder.glob("*.log"))

    def http(self, path="", port=None, token=None):
        return self._stack.enter_context(
            httpx2.Client(
                base_url=f"http://127.0.0.1:{port or self.port}/api/v1/{path}",
                headers={"Authorization": f"Bearer {token or self.token}"},
                timeout=120,
            )
        )

    def add_api(self, port):
        process, http = self.run("serve", "--port", port), self.http(port=port)

        def answers():
            assert process.poll() is None
            try:
                return http.get("ready").is_success
            except httpx2.TransportError:
                return False

        eventually(answers, PATIENCE_S)
        return process

    def kill_api(self):
        self.api.kill()
        self.api.wait()

    def restart_api(self):
        self.api = self.add_api(self.port)

    def long_workers(self):
        """Their process ids."""
        commands = {pid: Path(f"/proc/{pid}/cmdline") for pid in servers.children(self.api)}
        return [pid for pid, line in commands.items() if b"embedded-long" in line.read_bytes()]

    def replace_workers(self):
        """Kill them without warning. The server starts new ones."""
        for pid in self.long_workers():
            os.kill(pid, signal.SIGKILL)


class Team(Embedded):
    """PostGIS, Redis and the API, with as many workers as are added."""

    def _start(self):
        self.postgres = self._stack.enter_context(servers.postgis())
        self._redis, self._redis_port = self._stack.enter_context(ExitStack()), free_port()
        self.settings["VEREDA_DATABASE_URL"] = self.postgres()
        self.settings["VEREDA_BROKER_URL"] = self._start_redis()
        self.workers = []
        super()._start()

    def _start_redis(self):
        return self._redis.enter_context(servers.redis(self.folder, self._redis_port))

    @contextmanager
    def redis_outage(self):
        """It comes back empty."""
        self._redis.close()
        try:
            yield
        finally:
            self._start_redis()

    def add_workers(self, count):
        """Each runs one job at a time, from the long queue. Returns once they have reported in."""

        def listed():
            with psycopg.connect(self.settings["VEREDA_DATABASE_URL"]) as database:
                names = [name for (name,) in database.execute("SELECT name FROM worker")]
            return {int(name.rpartition("-")[2]) for name in names}

        self.workers += [self.run("worker", "--concurrency", 1) for _ in range(count)]
        eventually(lambda: listed() >= set(self.long_workers()), PATIENCE_S)

    def long_workers(self):
        return [worker.pid for worker in self.workers]

    def replace_workers(self):
        killed, self.workers = self.workers, []
        for worker in killed:
            worker.kill()
        self.add_workers(len(killed))
