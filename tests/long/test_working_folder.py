"""The folder that the server is started from may hold the user's own scripts."""

import sys
from pathlib import Path

import httpx2

from tests.support.programs import eventually
from tests.support.servers import vereda_server


def test_workers_do_not_import_a_users_scripts(tmp_path):
    ran = tmp_path / "ran"
    (tmp_path / "vereda.py").write_text(f"open({str(ran)!r}, 'w').close()")
    installed = [Path(sys.executable).with_name("vereda")]
    with vereda_server(tmp_path, command=installed) as server:
        ready = f"{server.url}/api/v1/ready"
        eventually(lambda: ran.exists() or not httpx2.get(ready).json()["unserved_queues"])
    assert not ran.exists()
