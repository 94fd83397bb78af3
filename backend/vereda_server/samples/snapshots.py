"""Copy sample sets as they are now, for a job to use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from threading import Lock

import numpy as np
from cachetools import LRUCache
from sqlalchemy import LargeBinary, func, select, type_coerce

from vereda.engine import Array, Legend, Samples
from vereda.engine.grid import WGS84
from vereda.engine.samples import packed
from vereda.engine.values import Arrays
from vereda_server.access import Access
from vereda_server.models import Sample, SampleSet
from vereda_server.plans import Period, SamplesSource
from vereda_server.projects import ProjectLegend
from vereda_server.samples.queries import sets_for


@dataclass(frozen=True)
class _Copy:
    """Samples in id order, with every change up to the project's `revision`."""

    revision: int
    rows: Array
    """(sample, 3) objects: id, class id and WKB."""


# Every edit brings a snapshot for the live preview, so it must read only what has changed.
_copies: LRUCache[object, _Copy] = LRUCache(16)
_copies_lock = Lock()


def load_samples(access: Access, sets: Sequence[SampleSet]) -> Samples:
    """The sets' samples in id order, with the project's whole legend."""
    return Samples.from_arrays(_arrays(access, sets, {})[0])


def snapshot(
    access: Access, sets: Sequence[SampleSet], names: Mapping[int, str] | None = None
) -> SamplesSource:
    """`names` gives classes, by id, the names under which a map shows them."""
    # Read before the samples, so that an edit in between makes the result stale, not wrong.
    revisions = {one.id: one.revision for one in sets}
    arrays, class_names = _arrays(access, sets, names or {})
    key, periods = access.files.store().add(arrays), _periods(access, sets)
    return SamplesSource(key=key, revisions=revisions, class_names=class_names, periods=periods)


def training_snapshot(access: Access, set_id: int | None) -> SamplesSource:
    """One set or, by default, every training set."""
    if set_id is not None:
        return snapshot(access, [access.get(SampleSet, set_id)])
    taken = snapshot(access, sets_for(access, "training"))
    return taken.model_copy(update={"all_training": True})


def _periods(access: Access, sets: Sequence[SampleSet]) -> tuple[Period, ...]:
    return tuple(
        Period(name=one.name, start=one.valid_from, end=one.valid_to)
        for one in sets
        if (one.valid_from or one.valid_to)
        and access.session.scalar(access.all(Sample).filter_by(set_id=one.id).limit(1))
    )


def _arrays(
    access: Access, sets: Sequence[SampleSet], names: Mapping[int, str]
) -> tuple[Arrays, dict[int, str]]:
    name = access.files, *sorted(one.id for one in sets)
    with _copies_lock:
        earlier = _copies.get(name)
    copy = _caught_up(access, sets, earlier)
    with _copies_lock:
        _copies[name] = copy
    legend = ProjectLegend(access.session, access.project.id)
    ids, class_ids, binary = copy.rows.T
    used, position = np.unique(class_ids.astype(np.int64), return_inverse=True)
    rows, mapped_as = legend.by_id, legend.mapped_as(names)
    classes, code_of = legend.legend, {class_id: row.code for class_id, row in rows.items()}
    if names:  # one class for each that the map had, whatever was renamed or regrouped since
        merged = {mapped_as[class_id]: code_of[class_id] for class_id in sorted(rows, reverse=True)}
        code_of = {class_id: merged[name] for class_id, name in mapped_as.items()}
        classes = Legend.of(
            classes[code].model_copy(update={"name": name, "parent": None})
            for name, code in merged.items()
        )
    codes = np.array([code_of[class_id] for class_id in used.tolist()], np.int64)
    return packed(binary.tolist(), codes[position], ids.astype(np.int64), classes, WGS84), mapped_as


def _caught_up(access: Access, sets: Sequence[SampleSet], earlier: _Copy | None) -> _Copy:
    # Changes commit in the order of their numbers, so all those up to this one are visible.
    revision = max((one.revision for one in sets), default=0)
    wanted = Sample.set_id.in_([one.id for one in sets]) & Sample.deleted_at.is_(None)
    on_postgis = access.site.engine.dialect.name == "postgresql"
    binary = func.ST_AsBinary(Sample.geometry) if on_postgis else Sample.geometry
    query = select(Sample.id, Sample.class_id, type_coerce(binary, LargeBinary), wanted).where(
        Sample.project_id == access.project.id,
        wanted if earlier is None else Sample.changed_in > earlier.revision,
    )
    changed = np.array(list(map(tuple, access.session.execute(query))), object).reshape(-1, 4)
    rows = changed[changed[:, 3].astype(bool), :3]
    if earlier is not None:
        outdated = np.isin(earlier.rows[:, 0].astype(np.int64), changed[:, 0].astype(np.int64))
        rows = np.concatenate([earlier.rows[~outdated], rows])
    return _Copy(revision, rows[np.argsort(rows[:, 0].astype(np.int64), kind="stable")])
