"""Creating a project, taking its lock, and its legend."""

from collections.abc import Mapping

from sqlalchemy import update
from sqlalchemy.orm import Session

from vereda.engine import Legend, LegendClass
from vereda_server import quotas
from vereda_server.access import in_project
from vereda_server.models import LegendEntry, Member, Project, SampleSet, User


def add_project(session: Session, project: Project, owner: User | None) -> Project:
    if owner is not None:
        quotas.check_new_project(session, owner)
    session.add(project)
    session.flush()
    session.add(SampleSet(project_id=project.id, name="Training", purpose="training"))
    if owner is not None:
        session.add(Member(project_id=project.id, user_id=owner.id, role="owner"))
    return project


def begin_change(session: Session, project_id: int) -> int:
    """Wait for other changes to the project's samples and classes, and number this one."""
    raised = update(Project).where(Project.id == project_id).values(revision=Project.revision + 1)
    return session.scalars(raised.returning(Project.revision)).one()


def begin_legend_change(session: Session, project_id: int) -> None:
    """Results keep their own legend, so a change to the project's makes them stale."""
    change = begin_change(session, project_id)
    session.execute(update(SampleSet).filter_by(project_id=project_id).values(revision=change))


class ProjectLegend:
    """A project's classes, both as rows and as the core's legend."""

    def __init__(self, session: Session, project_id: int) -> None:
        self._session, self._project_id = session, project_id
        self.by_id = {row.id: row for row in session.scalars(in_project(LegendEntry, project_id))}

    @property
    def legend(self) -> Legend:
        return Legend.of(
            LegendClass(
                code=row.code,
                name=row.name,
                colour=row.colour,
                parent=self.by_id[row.parent_id].code if row.parent_id else None,
            )
            for row in self.by_id.values()
        )

    @property
    def ids(self) -> dict[int, int]:
        """Each code's row."""
        return {row.code: row.id for row in self.by_id.values()}

    def mapped_as(self, earlier: Mapping[int, str]) -> dict[int, str]:
        """By id, the name that a map gives each class. `earlier` names, by id, come first."""
        tops = {row.id: self.by_id[row.parent_id or row.id] for row in self.by_id.values()}
        return {n: earlier.get(n) or earlier.get(top.id, top.name) for n, top in tops.items()}

    def add(self, entry: LegendClass) -> LegendEntry:
        row = LegendEntry(project_id=self._project_id, **entry.model_dump(exclude={"parent"}))
        row.parent_id = None if entry.parent is None else self.ids[entry.parent]
        self._session.add(row)
        self._session.flush()
        self.by_id[row.id] = row
        return row

    def revive(self, class_id: int) -> LegendEntry:
        """A deleted class, or the one that has taken its name. A code in use is replaced."""
        row = self._session.get_one(LegendEntry, class_id)
        if namesake := self.legend.find(row.name):
            return self.by_id[self.ids[namesake.code]]
        if row.code in self.ids:
            row.code = self.legend.including([row.name]).classes[-1].code
        parent = self.by_id.get(row.parent_id or 0)
        if parent is None or parent.parent_id is not None:
            row.parent_id = None
        row.deleted_at, self.by_id[row.id] = None, row
        return row

    def extend(self, legend: Legend) -> None:
        """Add the classes whose codes are new."""
        known = self.ids
        for entry in sorted(legend.classes, key=lambda entry: entry.parent is not None):
            if entry.code not in known:
                self.add(entry)
