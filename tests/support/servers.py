"""Real servers on loopback, started and stopped by the tests."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import uuid
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import httpx2
import psycopg

from tests.support.programs import eventually, free_port, require

VEREDA = [sys.executable, "-m", "vereda"]


@contextmanager
def running(command, log, environment=None, **options):
    """A process that ends with the block, and writes to the file `log`."""
    clean = {name: value for name, value in os.environ.items() if not name.endswith("_URL")}
    with Path(log).open("wb") as output:
        process = subprocess.Popen(
            list(map(str, command)),
            stdout=output,
            stderr=output,
            env=clean | {name: str(value) for name, value in (environment or {}).items()},
            **options,
        )
    try:
        yield process
    finally:
        process.send_signal(signal.SIGINT)  # PostgreSQL takes this as "stop without waiting"
        with suppress(subprocess.TimeoutExpired):
            process.wait(10)
        process.kill()
        process.wait()


@contextmanager
def postgis():
    """Yields a function that makes an empty database and returns its URL.

    Within `with function.outage():` the server is down.
    """
    programs, port = Path(require("postgis")), free_port()
    # PostgreSQL refuses to run as root, and its user cannot enter pytest's folders.
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        initdb = [
            programs / "initdb",
            "-D",
            "data",
            "-U",
            "vereda",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "-N",
        ]
        subprocess.run(initdb, user=user, cwd=folder, check=True, capture_output=True)
        command = [
            programs / "postgres",
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            port,
            "-k",
            "",
            "-F",
        ]
        root = f"postgresql://vereda@127.0.0.1:{port}"

        def new_database():
            name = f"test_{uuid.uuid4().hex}"
            with psycopg.connect(f"{root}/postgres", autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {name}")
            return f"{root}/{name}"

        def start():
            process = stack.enter_context(running(command, log, user=user, cwd=folder))
            eventually(lambda: "ready to accept" in log.read_text())
            return process

        @contextmanager
        def outage():
            nonlocal process
            process.send_signal(signal.SIGQUIT)  # no checkpoint, so it recovers as from a crash
            process.wait()
            try:
                yield
            finally:
                process = start()

        with ExitStack() as stack:
            log = Path(folder, "log")
            process, new_database.outage = start(), outage
            yield new_database


@contextmanager
def redis(folder, port=None, password=""):
    port, log = port or free_port(), folder / "redis.log"
    command = [require("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with running([*command, "--requirepass", password], log, cwd=folder):
        eventually(lambda: "Ready to accept" in log.read_text())
        yield f"redis://:{password}@127.0.0.1:{port}/0"


@contextmanager
def vereda_server(folder, *options, environment=None, command=VEREDA):
    """`vereda serve`, with its first administrator made through the printed link."""
    log, name, password = folder / "serve.log", "admin", uuid.uuid4().hex
    serve = [*command, "serve", "--data", folder / "data", "--port", 0, *options]
    with running(serve, log, environment, cwd=folder) as process:

        def link():
            assert process.poll() is None, log.read_text()
            return re.search(r"(http\S+)/#/setup/(\S+)\n", log.read_text())

        url, secret = eventually(link).groups()
        headers = {"X-Requested-With": "tests"}
        with httpx2.Client(base_url=f"{url}/api/v1", headers=headers, timeout=60) as browser:
            account = {"token": secret, "name": name, "password": password}
            browser.post("setup", json=account).raise_for_status()
            token = browser.post("tokens", json={"name": "tests"}).json()["secret"]
        yield SimpleNamespace(
            url=url,
            token=token,
            admin_name=name,
            admin_password=password,
            data=folder / "data",
            process=process,
        )


def children(process):
    """The ids of a process's children, on Linux."""
    lists = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [int(pid) for listed in lists for pid in listed.read_text().split()]
