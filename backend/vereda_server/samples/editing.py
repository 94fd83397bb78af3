"""Apply a batch of edits, keeping each sample's history."""

from typing import Any, NoReturn

from sqlalchemy import select
from sqlalchemy.orm import InstrumentedAttribute

from vereda.errors import UnsuitableInput
from vereda_server.access import Access
from vereda_server.database.types import now
from vereda_server.errors import Conflict, NotFound
from vereda_server.models import LegendEntry, Sample, SampleRevision, SampleSet
from vereda_server.models.samples import SampleState
from vereda_server.projects import ProjectLegend, begin_change
from vereda_server.samples.listing import show_samples
from vereda_server.samples.schemas import Edited, Edits, SampleCreate, SampleUpdate

_HISTORY = ("set_id", "class_id", "name", "geometry", "author_id", "updated_at", "deleted_at")
_PER_QUERY = 10_000  # SQLite limits a statement's parameters


def located(shape: Any) -> dict[str, Any]:
    """A sample's geometry columns."""
    return dict(zip(("west", "south", "east", "north"), shape.bounds, strict=True), geometry=shape)


def apply_edits(access: Access, edits: Edits) -> Edited:
    batch = _Batch(access, edits)
    restored = [batch.restore(sample_id) for sample_id in edits.restore]
    created = [batch.create(new) for new in edits.create]
    updated = [batch.update(change) for change in edits.update]
    for deletion in edits.delete:
        batch.delete(deletion.id, deletion.revision)
    access.session.commit()
    return Edited(
        created=show_samples(access.session, created),
        updated=show_samples(access.session, updated),
        restored=show_samples(access.session, restored),
        deleted=[deletion.id for deletion in edits.delete],
    )


def revert_sample(access: Access, sample_id: int, to_revision: int, seen: int | None) -> Sample:
    """An earlier state becomes the newest, so the history only grows."""
    row = _Batch(access, Edits(restore=[sample_id])).revert(sample_id, to_revision, seen)
    access.session.commit()
    return row


def restore_samples(access: Access, sample_ids: list[int]) -> None:
    batch = _Batch(access, Edits.model_construct(restore=sample_ids))  # any number of them
    for sample_id in sample_ids:
        batch.restore(sample_id)
    access.session.commit()


class _Batch:
    def __init__(self, access: Access, edits: Edits) -> None:
        self._access, session = access, access.session
        self._change = begin_change(session, access.project.id)
        self._sets = {row.id: row for row in session.scalars(access.all(SampleSet))}
        self._class_ids = {row.id for row in session.scalars(access.all(LegendEntry))}
        ids = [*edits.restore, *(e.id for e in edits.update), *(e.id for e in edits.delete)]
        self._rows = self._load(Sample.id, ids)
        keys = [new.client_key for new in edits.create if new.client_key]
        self._sent_before = self._load(Sample.client_key, keys)

    def create(self, new: SampleCreate) -> Sample:
        if new.client_key in self._sent_before:
            return self._sent_before[new.client_key]
        training = [row.id for row in self._sets.values() if row.purpose == "training"]
        row = Sample(
            project_id=self._access.project.id,
            set_id=new.set_id or min(training, default=0),
            class_id=new.class_id,
            name=new.name,
            client_key=new.client_key,
            **located(new.geometry.shape()),
        )
        self._stamp(row)
        self._access.session.add(row)
        if new.client_key:
            self._sent_before[new.client_key] = row
        return row

    def update(self, change: SampleUpdate) -> Sample:
        row, changes = self._find(change.id), change.changes("name")
        del changes["id"], changes["revision"]
        if change.geometry is not None:
            changes |= located(change.geometry.shape())
        # Nothing to change: so an edit can be sent again after its answer was lost.
        if row.deleted_at is None and all(getattr(row, n) == new for n, new in changes.items()):
            return row
        self._check_revision(row, change.revision)
        return self._revise(row, **changes)

    def delete(self, sample_id: int, revision: int) -> None:
        if (row := self._find(sample_id)).deleted_at is None:
            self._check_revision(row, revision)
            self._revise(row, deleted_at=now())

    def restore(self, sample_id: int) -> Sample:
        row = self._find(sample_id)
        return row if row.deleted_at is None else self.put_back(row, row)

    def put_back(self, row: Sample, state: SampleState) -> Sample:
        """Give a sample that state. A set or class that was deleted since comes back with it."""
        if state.set_id not in self._sets:
            self._sets[state.set_id] = self._access.session.get_one(SampleSet, state.set_id)
            self._sets[state.set_id].deleted_at = None
        class_id = state.class_id
        if class_id not in self._class_ids:
            legend = ProjectLegend(self._access.session, row.project_id)
            class_id = legend.revive(class_id).id
            self._class_ids.add(class_id)
        place = {"set_id": state.set_id, "class_id": class_id, "name": state.name}
        return self._revise(row, deleted_at=None, **place, **located(state.geometry))

    def revert(self, sample_id: int, to_revision: int, seen: int | None) -> Sample:
        row = self._find(sample_id)
        if seen not in (None, row.revision):
            self._refuse_stale(row)
        if to_revision == row.revision:
            return self.restore(sample_id)
        state = self._access.session.get(SampleRevision, (sample_id, to_revision))
        if state is None:
            raise NotFound(f"Sample {sample_id} has revisions 1 to {row.revision}.")
        return self.put_back(row, state)

    def _load(self, column: InstrumentedAttribute[Any], wanted: list[Any]) -> dict[Any, Sample]:
        own = select(Sample).where(Sample.project_id == self._access.project.id)
        found: dict[Any, Sample] = {}
        for start in range(0, len(wanted), _PER_QUERY):
            query = own.where(column.in_(wanted[start : start + _PER_QUERY]))
            found |= {getattr(row, column.key): row for row in self._access.session.scalars(query)}
        return found

    def _find(self, sample_id: int) -> Sample:
        if sample_id not in self._rows:
            raise NotFound(f"This project has no sample {sample_id}.")
        if self._rows[sample_id].purged:
            raise NotFound(f"Sample {sample_id} was deleted, and the bin has been emptied since.")
        return self._rows[sample_id]

    def _check_revision(self, row: Sample, revision: int) -> None:
        if row.revision != revision or row.deleted_at is not None:
            self._refuse_stale(row)

    def _refuse_stale(self, row: Sample) -> NoReturn:
        (current,) = show_samples(self._access.session, [row])
        raise Conflict(
            f"{current.properties.author or 'Someone'} has "
            f"{'deleted' if row.deleted_at else 'changed'} sample {row.id} in the meantime.",
            current=current,
            deleted=row.deleted_at is not None,
        )

    def _revise(self, row: Sample, **changes: Any) -> Sample:
        earlier = {name: getattr(row, name) for name in _HISTORY}
        self._access.session.add(SampleRevision(sample_id=row.id, revision=row.revision, **earlier))
        if row.set_id in self._sets:
            self._sets[row.set_id].revision = self._change
        for name, value in changes.items():
            setattr(row, name, value)
        row.revision += 1
        self._stamp(row)
        return row

    def _stamp(self, row: Sample) -> None:
        if row.set_id not in self._sets:
            raise UnsuitableInput(f"This project has no sample set {row.set_id}. Choose another.")
        if row.class_id not in self._class_ids:
            raise UnsuitableInput(f"This project has no class {row.class_id}. Choose another.")
        row.author_id, row.updated_at = self._access.user.id, now()
        row.changed_in = self._sets[row.set_id].revision = self._change
