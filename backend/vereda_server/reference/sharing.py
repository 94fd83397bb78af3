"""Share a sample's points out among members."""

from collections.abc import Mapping, Sequence

from sqlalchemy import delete, select

from vereda.engine.reference import Design
from vereda.errors import UnsuitableInput
from vereda_server.access import Access
from vereda_server.models import Assignment, Member, Project, Reference
from vereda_server.reference.labels import labels_by_point


def deal(
    size: int, people: Sequence[int], twice: float, done: Mapping[int, set[int | None]]
) -> list[tuple[int, int]]:
    """(point, person). People keep what they have `done`, and the rest goes to the least busy.

    Points are in random order, so those that are labelled twice are a random part, and each
    person's points are spread over all the strata.
    """
    loads = {person: sum(person in who for who in done.values()) for person in people}
    pairs = []
    for number in range(1, size + 1):
        labellers = done.get(number, set())
        pairs += [(number, person) for person in people if person in labellers]
        wanted = 1 + int(number * twice + 1e-9) - int((number - 1) * twice + 1e-9)
        # Turning the list at each point varies who is paired with whom.
        turn = number * 7919 // 13 % len(people)
        free = [person for person in [*people[turn:], *people[:turn]] if person not in labellers]
        for person in sorted(free, key=loads.__getitem__)[: max(0, wanted - len(labellers))]:
            loads[person] += 1
            pairs.append((number, person))
    return pairs


def share_out(access: Access, reference: Reference, user_ids: Sequence[int], twice: float) -> None:
    """With nobody named, every point is open to everyone again."""
    people, session = sorted(set(user_ids)), access.session
    members = session.scalars(access.all(Member).where(Member.role != "viewer"))
    if set(people) - {access.user.id, *(member.user_id for member in members)}:
        raise UnsuitableInput("Points go to owners, editors and labellers of this project only.")
    if twice and len(people) == 1:
        raise UnsuitableInput("Labelling points twice takes two people. Choose another one.")
    session.execute(select(Project.id).filter_by(id=access.project.id).with_for_update())
    session.execute(delete(Assignment).filter_by(reference_id=reference.id))
    if not people:
        return
    done = {
        number: {label.user_id for label in labels}
        for number, labels in labels_by_point(session, reference).items()
    }
    session.add_all(
        Assignment(project_id=access.project.id, reference_id=reference.id, number=n, user_id=who)
        for n, who in deal(Design.model_validate(reference.design).size, people, twice, done)
    )


def assignments(access: Access, reference: Reference) -> dict[int, set[int]]:
    """Each person's points. Empty while they are not shared out."""
    query = select(Assignment.user_id, Assignment.number).filter_by(reference_id=reference.id)
    found: dict[int, set[int]] = {}
    for user_id, number in access.session.execute(query):
        found.setdefault(user_id or 0, set()).add(number)
    return found
