"""Whose work goes next. Users take turns, so that a long backlog delays only its owner."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from vereda_server.models import Task

_HELD = (Task.state == "running") & Task.worker.is_not(None)


def next_in_turn(session: Session, queue: str) -> int | None:
    """The oldest task of the user who holds the fewest workers, or else was served longest ago."""
    waiting = Task.state == "queued", Task.queue == queue
    users = select(Task.user_id, func.min(Task.id).label("first")).where(*waiting)
    users_waiting = users.group_by(Task.user_id).subquery()
    theirs = Task.user_id == users_waiting.c.user_id, Task.queue == queue
    held = select(func.count(Task.id)).where(*theirs, _HELD).scalar_subquery()
    served = select(func.max(Task.started_at)).where(*theirs).scalar_subquery()
    order = held, served.asc().nulls_first(), users_waiting.c.first
    turn = session.execute(select(users_waiting.c.user_id).order_by(*order).limit(1)).first()
    if turn is None:
        return None
    tasks = select(Task.id).where(*waiting, Task.user_id == turn.user_id)
    # A job's parts go before the jobs that were sent after it.
    return session.scalar(tasks.order_by(func.coalesce(Task.part_of, Task.id), Task.id).limit(1))


def held_count(session: Session, queue: str) -> int:
    return session.scalars(select(func.count(Task.id)).where(_HELD, Task.queue == queue)).one()
