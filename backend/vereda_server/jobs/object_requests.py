from vereda_server.jobs.requests import LightRequest
from vereda_server.plans import Plan


class ExportObjects(LightRequest):
    kind = "export_objects"

    plan: Plan
    """Its last step names the segments, the image and the layers."""
    map_plan: Plan | None = None
