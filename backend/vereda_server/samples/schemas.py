from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from vereda_server.fields import Geometry, Id, Incoming, Name, Outgoing

MAX_EDITS = 100_000
Revision = Annotated[Id, Field(description="The revision that the client last saw.")]


class SampleProperties(Outgoing):
    set_id: int
    class_id: int
    name: str | None
    revision: int
    author: str | None
    updated_at: datetime


class Sample(Outgoing):
    type: Literal["Feature"] = "Feature"
    id: int
    geometry: Geometry
    properties: SampleProperties


class SampleCreate(Incoming):
    geometry: Geometry
    class_id: Id
    set_id: Id | None = Field(default=None, description="Default: the first training set.")
    name: Name | None = None
    client_key: Name | None = Field(default=None, description="Makes it safe to send twice.")


class SampleChange(Incoming):
    revision: Revision
    geometry: Geometry | None = None
    class_id: Id | None = None
    set_id: Id | None = None
    name: Name | None = None


class SampleUpdate(SampleChange):
    id: Id


class SampleDeletion(Incoming):
    id: Id
    revision: Revision


class Edits(Incoming):
    """Applied together, or not at all."""

    create: list[SampleCreate] = Field(default_factory=list, max_length=MAX_EDITS)
    update: list[SampleUpdate] = Field(default_factory=list, max_length=MAX_EDITS)
    delete: list[SampleDeletion] = Field(default_factory=list, max_length=MAX_EDITS)
    restore: list[Id] = Field(default_factory=list, max_length=MAX_EDITS)


class Edited(Outgoing):
    created: list[Sample]
    updated: list[Sample]
    restored: list[Sample]
    deleted: list[int]
