"""Questions about a project's samples."""

from collections.abc import Sequence

import shapely
from sqlalchemy import ColumnElement, and_, cast, func
from sqlalchemy.orm import InstrumentedAttribute

from vereda_server.access import Access
from vereda_server.database.types import Geometry
from vereda_server.models import Sample, SampleSet


def sets_for(access: Access, purpose: str) -> Sequence[SampleSet]:
    query = access.all(SampleSet).where(SampleSet.purpose == purpose).order_by(SampleSet.id)
    return access.session.scalars(query).all()


def sample_counts(access: Access, by: InstrumentedAttribute[int]) -> dict[int, int]:
    query = access.all(Sample).with_only_columns(by, func.count()).group_by(by)
    return dict(access.session.execute(query).all())


def near(access: Access, bbox: Sequence[float]) -> ColumnElement[bool]:
    """Samples whose bounding box meets this one."""
    west, south, east, north = bbox
    if access.site.engine.dialect.name == "postgresql":
        return Sample.geometry.bool_op("&&")(cast(shapely.box(*bbox), Geometry()))
    return and_(
        Sample.west <= east, Sample.east >= west, Sample.south <= north, Sample.north >= south
    )
