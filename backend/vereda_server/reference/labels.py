"""The labels that people have given, and the one label that each point ends up with."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from vereda.engine import Legend
from vereda.engine.reference import UNLABELLED, UNSETTLED, UNSURE, Design, ReferenceSample
from vereda.errors import UnsuitableInput
from vereda_server.database.types import now
from vereda_server.errors import NotFound
from vereda_server.models import Label, Reference

LabelSource = Literal["screen", "file", "settlement"]


def labels_by_point(session: Session, reference: Reference) -> dict[int, list[Label]]:
    found = defaultdict(list)
    for label in session.scalars(select(Label).filter_by(reference_id=reference.id).order_by("id")):
        found[label.number].append(label)
    return dict(found)


def final_label(labels: Sequence[Label]) -> int:
    """A settlement stands. Otherwise a class outweighs "unsure", and two classes are unsettled."""
    deciding = [label for label in labels if label.source == "settlement"] or labels
    codes = {label.code for label in deciding if label.code is not None}
    if len(codes) == 1:
        return codes.pop()
    return UNSETTLED if codes else UNSURE if labels else UNLABELLED


def load_sample(reference: Reference, labels: Mapping[int, Sequence[Label]]) -> ReferenceSample:
    design = Design.model_validate(reference.design)
    return ReferenceSample(
        design=design,
        legend=Legend.model_validate(reference.legend),
        labels=tuple(final_label(labels.get(n, ())) for n in range(1, design.size + 1)),
        **reference.points,
    )


def begin_labelling(session: Session, reference: Reference) -> None:
    """Wait for other changes to its labels, and make earlier estimates stale."""
    mine = update(Reference).filter_by(id=reference.id)
    session.execute(mine.values(revision=Reference.revision + 1))


def check_point(reference: Reference, number: int, code: int | None = None) -> None:
    if number > (size := Design.model_validate(reference.design).size):
        raise NotFound(f"{reference.name} has the points 1 to {size:,}.")
    if code is not None and Legend.model_validate(reference.legend).find(code) is None:
        raise UnsuitableInput(f"{reference.name} has no class with the code {code}.")


def put_labels(
    session: Session,
    reference: Reference,
    user_id: int | None,
    source: LabelSource,
    given: Mapping[int, tuple[int | None, str]],
) -> int:
    """Set each point's code and note. Returns how many earlier labels got another class."""
    begin_labelling(session, reference)
    query = select(Label).filter_by(reference_id=reference.id, source=source)
    query = query if source == "settlement" else query.filter_by(user_id=user_id)
    between = Label.number.between(min(given), max(given))
    earlier = {label.number: label for label in session.scalars(query.where(between))}
    changed = sum(earlier[n].code != given[n][0] for n in given.keys() & earlier.keys())
    for number, (code, note) in given.items():
        label = earlier.get(number) or Label(
            project_id=reference.project_id, reference_id=reference.id, number=number, source=source
        )
        label.user_id, label.code, label.note, label.updated_at = user_id, code, note, now()
        session.add(label)
    return changed
