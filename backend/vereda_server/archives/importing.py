"""Fill an empty project from an archive. All the slow work comes before the one transaction."""

import pickle
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from sqlalchemy import Table, bindparam, delete, insert, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from vereda.engine import Context
from vereda.engine.operation import RASTER_KINDS, Kind
from vereda.formats.raster_file import RasterFile
from vereda_server.archives import contents
from vereda_server.archives.authors import imported_author
from vereda_server.archives.reading import Archive, refusing
from vereda_server.archives.renumbering import Renumbering
from vereda_server.archives.vetting import copy_checked
from vereda_server.database.ids import reserve_ids
from vereda_server.errors import Conflict
from vereda_server.models import Base, Project, Sample, SampleSet
from vereda_server.models.reference import Reference
from vereda_server.plans import Plan, SamplesSource, SceneSource, ShapeSource
from vereda_server.projects import ProjectLegend, begin_change
from vereda_server.reference.labels import check_point, labels_by_point, load_sample
from vereda_server.site import ProjectFiles, Site

_BATCH = {"sample": 2000, "sample_revision": 2000, "reference_label": 2000}  # the small rows


def check_empty(session: Session, project_id: int) -> None:
    for table in contents.tables():
        if "project_id" in table.c and table.name not in ("job", "sample_set"):
            held = select(table.c.id).where(table.c.project_id == project_id).limit(1)
            if session.scalar(held) is not None:
                raise Conflict(
                    "An archive needs an empty project. Create one, and import it there."
                )


class Import:
    def __init__(self, site: Site, project_id: int, archive: Archive, scratch: Path) -> None:
        self._site, self._project_id, self._archive = site, project_id, archive
        self._scratch, self._ids = scratch, Renumbering()
        self.files = ProjectFiles(scratch / "checked")
        self._naming_samples: set[str] = set()
        self._needed: set[Path] = set()
        self._band_counts: set[tuple[Path, int]] = set()

    def prepare(self, context: Context) -> None:
        self._renumber(context.stage(0, 0.02, "Checking the records"))
        for done, table in enumerate(contents.tables()):
            rows = (self._noted(table, row) for row in self._archive.rows(table, self._ids))
            with (self._scratch / table.name).open("wb") as spool:
                while batch := list(islice(rows, _BATCH.get(table.name, 1))):
                    context.progress(0.02 + 0.18 * done / len(contents.CARRIED))
                    pickle.dump(batch, spool)  # our own file, outside the unpacked folder
        self._copy_files(context.stage(0.2, 1, "Converting"))
        self._check_files()

    def commit(self, session: Session) -> None:
        """Within the caller's transaction."""
        manifest, project_id = self._archive.manifest, self._project_id
        revision = max(begin_change(session, project_id), manifest.revision + 1)
        check_empty(session, project_id)
        session.execute(delete(SampleSet).filter_by(project_id=project_id))
        project = session.get_one(Project, project_id)
        project.name, project.description = manifest.name, manifest.description
        project.area, project.revision = manifest.area and manifest.area.shape(), revision
        for given, name in manifest.authors.items():
            session.add(imported_author(self._ids.new("account", given), name))
        session.flush()
        for table in contents.tables():
            with refusing(contents.rows_file(table)):
                self._insert(session, table)
        self._check_together(session)
        for name in self._archive.stored:
            target = self._site.files(project_id).folder / name
            target.parent.mkdir(parents=True, exist_ok=True)
            (self.files.folder / name).replace(target)

    def _renumber(self, context: Context) -> None:
        old = {"account": sorted(self._archive.manifest.authors)}
        for table in contents.tables():
            context.progress(0)
            if "id" in table.c:
                old[table.name] = self._archive.ids(table)
        with self._site.session.begin() as session:
            for name, ids in old.items():
                self._ids.add(name, ids, reserve_ids(session, Base.metadata.tables[name], len(ids)))

    def _noted(self, table: Table, row: dict[str, Any]) -> dict[str, Any]:
        """The whole row. What it expects of the files is kept, to check them by."""
        if table.name == "job":
            row |= contents.ENDED_JOB | {"request": {}, "due_at": row["created_at"]}
        elif table.name == "scene":
            self._band_counts.add(
                (self.files.scene(row["digest"]), len(row["description"]["bands"]))
            )
        elif table.name == "result":
            with refusing(contents.rows_file(table)):
                self._note_result(row)
        return row | {"project_id": self._project_id} if "project_id" in table.c else row

    def _note_result(self, row: dict[str, Any]) -> None:
        plan = Plan.model_validate(row["plan"])
        is_table = row["figures"] is not None
        if (
            plan.recipe.outputs != (row["step"],)
            or row["kind"] != plan.output_kind()
            or is_table != (row["kind"] == "table")
        ):
            raise ValueError(f"{row['name']} is not what its recipe makes")
        if row["kind"] in RASTER_KINDS and not row["live"]:
            self._band_counts.add((self.files.store().path(row["key"], "image"), len(row["bands"])))
        for source in plan.sources.values():
            if isinstance(source, SceneSource):
                bands = len(source.description.bands)
                self._band_counts.add((self.files.scene(source.digest), bands))
            elif not isinstance(source, ShapeSource):
                kind: Kind = "table" if source.kind == "reference" else source.kind
                self._needed.add(self.files.store().path(source.key, kind))
            if isinstance(source, SamplesSource) and source.revisions:
                self._naming_samples |= {source.key, row["key"]}
        if is_table and row["key"] in self._naming_samples:
            self._ids.figures(row["figures"])

    def _copy_files(self, context: Context) -> None:
        self.files.folder.mkdir()
        folder, done = self._archive.folder, 0
        sizes = {name: (folder / name).stat().st_size for name in self._archive.stored}
        total = sum(sizes.values()) or 1
        for name, size in sizes.items():
            source, stage = folder / name, context.stage(done / total, (done + size) / total)
            with refusing(name):
                names_samples = source.stem in self._naming_samples
                copy_checked(source, self.files.folder / name, stage, self._ids, names_samples)
            source.unlink()
            done += size

    def _check_files(self) -> None:
        for path, bands in [*self._band_counts, *((path, None) for path in self._needed)]:
            with refusing(path.relative_to(self.files.folder).as_posix()):
                if not path.exists():
                    raise ValueError("the file is missing")
                if bands is not None and len(RasterFile(path, trusted=True).bands) != bands:
                    raise ValueError("it has other bands than its record says")

    def _insert(self, session: Session, table: Table) -> None:
        parents = []  # a parent may come after its child
        try:
            for batch in self._batches(table):
                for row in batch:
                    if row.get("parent_id") is not None:
                        parents.append({"child": row["id"], "parent": row["parent_id"]})
                        row["parent_id"] = None
                session.execute(insert(table), batch)
        except IntegrityError as error:
            raise ValueError("it holds a record twice") from error
        if parents:
            children = update(table).where(table.c.id == bindparam("child"))
            session.execute(children.values(parent_id=bindparam("parent")), parents)

    def _batches(self, table: Table) -> Iterator[list[dict[str, Any]]]:
        with (self._scratch / table.name).open("rb") as spool:
            while spool.peek(1):
                yield pickle.load(spool)

    def _check_together(self, session: Session) -> None:
        """What no single row shows."""
        own = {"project_id": self._project_id}
        with refusing("the legend"):
            classes = ProjectLegend(session, self._project_id)
            used = select(Sample.class_id).filter_by(**own, deleted_at=None).distinct()
            _ = classes.legend  # which checks itself
            if set(session.scalars(used)) - classes.by_id.keys():
                raise ValueError("a sample is of a deleted class")
        for reference in session.scalars(select(Reference).filter_by(**own)).all():
            with refusing("a reference sample"):
                labels = labels_by_point(session, reference)
                load_sample(reference, labels).centres()
                for code in {one.code for given in labels.values() for one in given}:
                    check_point(reference, max(labels), code)
