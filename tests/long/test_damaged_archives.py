"""Seeded damage to an archive is refused with a reason, or gives a project that can be opened."""

import os
import random

from scripts.stored_project import make
from tests.support.api import Caller
from tests.support.archives import Unpacked, new_app
from vereda.client import JobFailed

ROUNDS = int(os.environ.get("VEREDA_FUZZ_EXAMPLES", "200"))
ODD = [None, True, 0, -1, 1, 2, 2**31, 10**30, 0.5, 1e308, float("nan"), "", "1", "../x", "\0"]
ODD += ["\ud800", "a" * 6000, "0001-01-01T00:00:00+23:00", [], {}, [[]], [None], {"a": 1}]
LISTS = "classes scenes sample-sets samples results jobs procedures templates reference-samples bin"


def damage(files, chance):
    name = chance.choice([name for name in files if "/" not in name or "tables/" in name])
    if chance.random() < 0.3:
        content = bytearray(files[name := chance.choice(sorted(files))])
        for _ in range(chance.randint(1, 4)):
            content[chance.randrange(min(len(content), chance.choice([300, 3000, 10**9])))] = (
                chance.randrange(256)
            )
        files[name] = bytes(content)
        return name
    inner, path = files.records(name), []
    while isinstance(inner, list | dict) and inner and (len(path) < 2 or chance.random() < 0.8):
        path.append(chance.choice(range(len(inner)) if isinstance(inner, list) else list(inner)))
        inner = inner[path[-1]]
    files.change(name, path, value := chance.choice(ODD))
    return name, path, repr(value)[:30]


def open_everything(project):
    for path in LISTS.split():
        for row in project.items(path):
            if row.get("layer"):
                project.get(f"layers/{row['layer']}/tilejson")
            if path == "results":
                project.get(f"results/{row['id']}/lineage")
            elif path == "reference-samples":
                project.get(f"{path}/{row['id']}/points")


def test_damage_is_refused_or_harmless(tmp_path):
    user = Caller.new_user(new_app(tmp_path / "site"))
    client, faults, refused = user.python_client(), [], 0
    whole = make(client).export(tmp_path / "whole.zip")
    for seed in range(ROUNDS):
        done = damage(files := Unpacked(whole), random.Random(seed))
        try:
            open_everything(user.within(client.import_project(files.save(tmp_path / "a.zip")).id))
        except JobFailed as error:
            refused += 1
            faults += [(seed, done, error)] * (
                "archive" not in str(error) and "limit" not in str(error)
            )
        except Exception as error:
            faults.append((seed, done, error))
    assert not faults, "\n".join(f"{fault!r:.400}" for fault in faults)
    assert 0 < refused < ROUNDS
