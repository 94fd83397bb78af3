"""Apply a batch of edits, keeping each sample's history."""

from typing import Any, NamedTuple, NoReturn

from vereda.errors import UnsuitableInput
from vereda_server.access import Access
from vereda_server.database.types import now
from vereda_server.errors import Conflict, NotFound
from vereda_server.fields import shapes_of
from vereda_server.models import LegendEntry, Sample, SampleRevision, SampleSet
from vereda_server.models.samples import SampleState
from vereda_server.projects import ProjectLegend, begin_change
from vereda_server.samples.listing import show_samples
from vereda_server.samples.rows import SampleRow, SampleRows
from vereda_server.samples.schemas import Edits, SampleCreate, SampleUpdate


class Applied(NamedTuple):
    created: list[SampleRow]
    updated: list[SampleRow]
    restored: list[SampleRow]


def apply_edits(access: Access, edits: Edits) -> Applied:
    drawn = (*(new.geometry for new in edits.create), *(e.geometry for e in edits.update))
    shapes = iter(shapes_of([one for one in drawn if one]))  # before the project is locked
    batch = _Batch(access, edits)
    restored = [batch.restore(sample_id) for sample_id in edits.restore]
    created = [batch.create(new, next(shapes)) for new in edits.create]
    updated = [batch.update(change, change.geometry and next(shapes)) for change in edits.update]
    for deletion in edits.delete:
        batch.delete(deletion.id, deletion.revision)
    batch.commit()
    return Applied(created, updated, restored)


def revert_sample(access: Access, sample_id: int, to_revision: int, seen: int | None) -> SampleRow:
    """An earlier state becomes the newest, so the history only grows."""
    batch = _Batch(access, Edits(restore=[sample_id]))
    row = batch.revert(sample_id, to_revision, seen)
    batch.commit()
    return row


def restore_samples(access: Access, sample_ids: list[int]) -> None:
    batch = _Batch(access, Edits.model_construct(restore=sample_ids))  # any number of them
    for sample_id in sample_ids:
        batch.restore(sample_id)
    batch.commit()


class _Batch:
    def __init__(self, access: Access, edits: Edits) -> None:
        self._access, session = access, access.session
        self._change = begin_change(session, access.project.id)
        self._sets = {row.id: row for row in session.scalars(access.all(SampleSet))}
        self._class_ids = {row.id for row in session.scalars(access.all(LegendEntry))}
        ids = [*edits.restore, *(e.id for e in edits.update), *(e.id for e in edits.delete)]
        self._store = SampleRows(session, access.project.id, self._change)
        self._rows = {row.id: row for row in self._store.read(Sample.id, ids)}
        keys = [new.client_key for new in edits.create if new.client_key]
        sent = self._store.read(Sample.client_key, keys)
        self._sent_before = {row.client_key: self._rows.get(row.id, row) for row in sent}
        self._user_id, self._time = access.user.id, now()
        self._touched = set[int]()

    def commit(self) -> None:
        self._store.write()
        for set_id in self._touched & self._sets.keys():
            self._sets[set_id].revision = self._change
        self._access.session.commit()

    def create(self, new: SampleCreate, shape: Any) -> SampleRow:
        if new.client_key in self._sent_before:
            return self._sent_before[new.client_key]
        training = (row.id for row in self._sets.values() if row.purpose == "training")
        row = SampleRow(
            set_id=new.set_id or min(training, default=0),
            class_id=new.class_id,
            name=new.name,
            geometry=shape,
            client_key=new.client_key,
            author_id=self._user_id,
            updated_at=self._time,
        )
        self._enter(row)
        self._store.add(row)
        if new.client_key:
            self._sent_before[new.client_key] = row
        return row

    def update(self, change: SampleUpdate, shape: Any) -> SampleRow:
        row, changes = self._find(change.id), change.changes("name")
        del changes["id"], changes["revision"]
        if shape is not None:
            changes["geometry"] = shape
        # Nothing to change: so an edit can be sent again after its answer was lost.
        if row.deleted_at is None and all(getattr(row, n) == new for n, new in changes.items()):
            return row
        self._check_revision(row, change.revision)
        return self._revise(row, **changes)

    def delete(self, sample_id: int, revision: int) -> None:
        if (row := self._find(sample_id)).deleted_at is None:
            self._check_revision(row, revision)
            self._revise(row, deleted_at=self._time)

    def restore(self, sample_id: int) -> SampleRow:
        row = self._find(sample_id)
        return row if row.deleted_at is None else self.put_back(row, row)

    def put_back(self, row: SampleRow, state: SampleState | SampleRow) -> SampleRow:
        """Give a sample that state. A set or class that was deleted since comes back with it."""
        if state.set_id not in self._sets:
            self._sets[state.set_id] = self._access.session.get_one(SampleSet, state.set_id)
            self._sets[state.set_id].deleted_at = None
        class_id = state.class_id
        if class_id not in self._class_ids:
            legend = ProjectLegend(self._access.session, self._access.project.id)
            class_id = legend.revive(class_id).id
            self._class_ids.add(class_id)
        place = {"set_id": state.set_id, "class_id": class_id, "name": state.name}
        return self._revise(row, deleted_at=None, geometry=state.geometry, **place)

    def revert(self, sample_id: int, to_revision: int, seen: int | None) -> SampleRow:
        row = self._find(sample_id)
        if seen not in (None, row.revision):
            self._refuse_stale(row)
        if to_revision == row.revision:
            return self.restore(sample_id)
        state = self._access.session.get(SampleRevision, (sample_id, to_revision))
        if state is None:
            raise NotFound(f"Sample {sample_id} has revisions 1 to {row.revision}.")
        return self.put_back(row, state)

    def _find(self, sample_id: int) -> SampleRow:
        if sample_id not in self._rows:
            raise NotFound(f"This project has no sample {sample_id}.")
        if self._rows[sample_id].purged:
            raise NotFound(f"Sample {sample_id} was deleted, and the bin has been emptied since.")
        return self._rows[sample_id]

    def _check_revision(self, row: SampleRow, revision: int) -> None:
        if row.revision != revision or row.deleted_at is not None:
            self._refuse_stale(row)

    def _refuse_stale(self, row: SampleRow) -> NoReturn:
        (current,) = show_samples(self._access.session, [row])
        raise Conflict(
            f"{current.properties.author or 'Someone'} has "
            f"{'deleted' if row.deleted_at else 'changed'} sample {row.id} in the meantime.",
            current=current,
            deleted=row.deleted_at is not None,
        )

    def _revise(self, row: SampleRow, **changes: Any) -> SampleRow:
        self._touched.add(row.set_id)
        self._store.revise(row, changes | {"author_id": self._user_id, "updated_at": self._time})
        self._enter(row)
        return row

    def _enter(self, row: SampleRow) -> None:
        if row.set_id not in self._sets:
            raise UnsuitableInput(f"This project has no sample set {row.set_id}. Choose another.")
        if row.class_id not in self._class_ids:
            raise UnsuitableInput(f"This project has no class {row.class_id}. Choose another.")
        self._touched.add(row.set_id)
