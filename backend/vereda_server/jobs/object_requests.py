from pathlib import Path

from vereda_server.jobs.requests import LightRequest
from vereda_server.plans import Plan
from vereda_server.site import ProjectFiles


class ExportObjects(LightRequest):
    kind = "export_objects"

    plan: Plan
    """Its last step names the segments, the image and the layers."""
    map_plan: Plan | None = None


def exported_objects(files: ProjectFiles, job_id: int) -> Path:
    """Among the scratch files, which are removed after a day."""
    return files.scratch / f"objects-{job_id}.gpkg"
