"""What is stored. Everything but accounts belongs to exactly one project."""

from vereda_server.models.accounts import Credential, Invitation, PasswordAttempt, Quotas, User
from vereda_server.models.base import Base
from vereda_server.models.imagery import Scene, Upload
from vereda_server.models.jobs import Counter, Job, Part, Result, Task, Worker
from vereda_server.models.procedures import StoredProcedure
from vereda_server.models.projects import LegendEntry, Member, Project
from vereda_server.models.publications import Publication
from vereda_server.models.reference import Assignment, Label, Reference
from vereda_server.models.samples import Sample, SampleRevision, SampleSet
from vereda_server.models.templates import SavedTemplate

__all__ = [
    "Assignment",
    "Base",
    "Counter",
    "Credential",
    "Invitation",
    "Job",
    "Label",
    "LegendEntry",
    "Member",
    "Part",
    "PasswordAttempt",
    "Project",
    "Publication",
    "Quotas",
    "Reference",
    "Result",
    "Sample",
    "SampleRevision",
    "SampleSet",
    "SavedTemplate",
    "Scene",
    "StoredProcedure",
    "Task",
    "Upload",
    "User",
    "Worker",
]
