from vereda_server.fields import Id, Name
from vereda_server.jobs.requests import JobRequest


class ImportModel(JobRequest):
    kind = "import_model"

    upload_id: Id
    name: Name | None = None
