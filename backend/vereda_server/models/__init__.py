"""What is stored. Everything but accounts belongs to exactly one project."""

from vereda_server.models import procedures, publications, reference, templates  # noqa: F401
from vereda_server.models.accounts import Credential, User
from vereda_server.models.base import Base
from vereda_server.models.imagery import Scene, Upload
from vereda_server.models.jobs import Job, Result, Worker
from vereda_server.models.projects import LegendEntry, Member, Project
from vereda_server.models.samples import Sample, SampleRevision, SampleSet

__all__ = [
    "Base",
    "Credential",
    "Job",
    "LegendEntry",
    "Member",
    "Project",
    "Result",
    "Sample",
    "SampleRevision",
    "SampleSet",
    "Scene",
    "Upload",
    "User",
    "Worker",
]
