"""A server in this process, and archives with something changed."""

import io
import json
from zipfile import ZipFile

from vereda_server.app import create_app
from vereda_server.database.migrate import migrate
from vereda_server.settings import Settings
from vereda_server.site import Site
from vereda_worker.execute import execute


def new_app(folder, database_url="", **settings):
    """Jobs run as they are sent, with no broker."""
    site = Site(Settings(data_dir=folder, database_url=database_url, **settings))
    migrate(site.engine)
    site.broker.prepare()
    site.broker.send = lambda job_id, queue: execute(site, job_id, "test")
    return create_app(site)


class Unpacked(dict):
    """An archive's files, by name."""

    def __init__(self, path):
        with ZipFile(path) as archive:
            super().__init__({name: archive.read(name) for name in archive.namelist()})

    def records(self, name):
        """The lines of a table, or the manifest as the only one."""
        lines = [self[name]] if name.endswith(".json") else self[name].splitlines()
        return [json.loads(line) for line in lines]

    def put(self, name, records):
        self[name] = "".join(json.dumps(record) + "\n" for record in records).encode()

    def change(self, name, path, value):
        """`path` leads from a record's number to a value. A * is the first key."""
        inner = records = self.records(name)
        *steps, last = path
        for step in steps:
            inner = inner[next(iter(inner)) if step == "*" else step]
        inner[last] = value
        self.put(name, records)

    def save(self, path):
        packed = io.BytesIO()
        with ZipFile(packed, "w") as archive:
            for name, content in self.items():
                archive.writestr(name, content)
        path.write_bytes(packed.getvalue())
        return path
