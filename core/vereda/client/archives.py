"""Move a project between servers."""

from pathlib import Path

from vereda.client.connection import Resource


class Archiving(Resource):
    def export(self, path: str | Path) -> Path:
        """Write the whole project to one zip file, which `Client.import_project` reads."""
        return self._api.download(self._api.run("archives")["outcome"]["download"], Path(path))

    def import_archive(self, path: str | Path) -> None:
        """Fill this project, which must be empty. It takes the archive's name."""
        self._api.run("archives/imports", {"upload_id": self._api.upload(Path(path))})
        now = self._api.get("")
        for field in type(self).model_fields:
            setattr(self, field, now[field])
