"""A method for each route. Written by scripts/python_endpoints.py. Do not edit."""

# ruff: noqa
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, Literal, cast
from urllib.parse import quote

from vereda.client.connection import Connection
from vereda.client.generated import types

_quoted = partial(quote, safe="")


class Endpoints:
    def __init__(self, connection: Connection) -> None:
        self._api = connection

    def get_activity(self, project_id: int, *, since: int | None = None) -> types.ProjectActivity:
        """GET /projects/{project_id}/activity

        What has changed in the project, whoever changed it.
        """
        return cast(
            "types.ProjectActivity",
            self._api.request("GET", f"projects/{project_id}/activity", params=dict(since=since)),
        )

    def get_server_status(self) -> types.ServerStatus:
        """GET /admin/status

        The workers, the queue and the disk.
        """
        return cast("types.ServerStatus", self._api.request("GET", "admin/status"))

    def list_storage(
        self, *, limit: int | None = None, after: int | None = None
    ) -> types.PageProjectStorage:
        """GET /admin/storage

        What each project holds on disk, those in the bin included.
        """
        return cast(
            "types.PageProjectStorage",
            self._api.request("GET", "admin/storage", params=dict(limit=limit, after=after)),
        )

    def set_project_quota(self, project_id: int, body: Mapping[str, Any]) -> types.ProjectStorage:
        """PATCH /admin/storage/{project_id}"""
        return cast(
            "types.ProjectStorage",
            self._api.request("PATCH", f"admin/storage/{project_id}", json=body),
        )

    def get_quotas(self) -> types.ServerQuotas:
        """GET /admin/quotas"""
        return cast("types.ServerQuotas", self._api.request("GET", "admin/quotas"))

    def change_quotas(self, body: Mapping[str, Any]) -> types.ServerQuotas:
        """PATCH /admin/quotas"""
        return cast("types.ServerQuotas", self._api.request("PATCH", "admin/quotas", json=body))

    def clean_storage(self, body: Mapping[str, Any]) -> types.CleanupReport:
        """POST /admin/cleanup

        Remove the stored files that nothing refers to, after emptying the bin if asked.
        """
        return cast("types.CleanupReport", self._api.request("POST", "admin/cleanup", json=body))

    def export_project(self, project_id: int) -> types.Job:
        """POST /projects/{project_id}/archives

        Write the whole project to one zip file. The job's outcome has `download` and `bytes`.
        """
        return cast(
            "types.Job",
            self._api.request("POST", f"projects/{project_id}/archives", starts_job=True),
        )

    def download_archive(self, project_id: int, job_id: int, path: str | Path) -> Path:
        """GET /projects/{project_id}/archives/{job_id}

        The file that this job wrote. It is kept for a day, or until the next export.
        """
        return self._api.download(f"projects/{project_id}/archives/{job_id}", Path(path))

    def import_project(self, project_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/archives/imports

        Fill an empty project from an uploaded archive. It takes the archive's name.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST", f"projects/{project_id}/archives/imports", json=body, starts_job=True
            ),
        )

    def list_bin(self, project_id: int) -> types.PageBinItem:
        """GET /projects/{project_id}/bin

        Deleted samples, scenes, results, reference samples and procedures, newest first.
        """
        return cast("types.PageBinItem", self._api.request("GET", f"projects/{project_id}/bin"))

    def restore_from_bin(
        self,
        project_id: int,
        kind: Literal["samples", "scene", "result", "reference-sample", "procedure"],
        item_id: int,
    ) -> None:
        """POST /projects/{project_id}/bin/{kind}/{item_id}/restore"""
        self._api.request("POST", f"projects/{project_id}/bin/{kind}/{item_id}/restore")

    def list_binned_projects(
        self, *, limit: int | None = None, after: int | None = None
    ) -> types.PageBinnedProject:
        """GET /bin/projects

        The deleted projects that you own.
        """
        return cast(
            "types.PageBinnedProject",
            self._api.request("GET", "bin/projects", params=dict(limit=limit, after=after)),
        )

    def restore_project(self, project_id: int) -> None:
        """POST /bin/projects/{project_id}/restore"""
        self._api.request("POST", f"bin/projects/{project_id}/restore")

    def map_change(self, project_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/changes

        The job's results are the change map, its areas and the from-to matrix.
        """
        return cast(
            "types.Job",
            self._api.request("POST", f"projects/{project_id}/changes", json=body, starts_job=True),
        )

    def import_zones(self, project_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/zones

        Read uploaded polygons as named zones. They become a result, and add no class or sample.
        """
        return cast(
            "types.Job",
            self._api.request("POST", f"projects/{project_id}/zones", json=body, starts_job=True),
        )

    def measure_zones(self, project_id: int, result_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/results/{result_id}/zone-areas

        The hectares of each of a map's classes in each zone.

        If the map has a design-based estimate, a second table gives estimated areas with intervals,
        from the newest one's labels as they were then.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST",
                f"projects/{project_id}/results/{result_id}/zone-areas",
                json=body,
                starts_job=True,
            ),
        )

    def find_errors(
        self, project_id: int, result_id: int, body: Mapping[str, Any] | None = None
    ) -> types.Job:
        """POST /projects/{project_id}/results/{result_id}/errors

        Uses the samples of one of the map's assessments, as they were then.

        The job's results are a table of error patterns and a layer of local accuracy. A project that
        is past its storage quota gets only the table.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST",
                f"projects/{project_id}/results/{result_id}/errors",
                json=body,
                starts_job=True,
            ),
        )

    def list_classes(
        self, project_id: int, *, limit: int | None = None, after: int | None = None
    ) -> types.PageLegendClass:
        """GET /projects/{project_id}/classes"""
        return cast(
            "types.PageLegendClass",
            self._api.request(
                "GET", f"projects/{project_id}/classes", params=dict(limit=limit, after=after)
            ),
        )

    def create_class(self, project_id: int, body: Mapping[str, Any]) -> types.ClassesLegendClass:
        """POST /projects/{project_id}/classes"""
        return cast(
            "types.ClassesLegendClass",
            self._api.request("POST", f"projects/{project_id}/classes", json=body),
        )

    def change_class(
        self, project_id: int, class_id: int, body: Mapping[str, Any]
    ) -> types.ClassesLegendClass:
        """PATCH /projects/{project_id}/classes/{class_id}"""
        return cast(
            "types.ClassesLegendClass",
            self._api.request("PATCH", f"projects/{project_id}/classes/{class_id}", json=body),
        )

    def delete_class(self, project_id: int, class_id: int) -> None:
        """DELETE /projects/{project_id}/classes/{class_id}

        Refused while the class has samples. Its sub-classes become map classes.
        """
        self._api.request("DELETE", f"projects/{project_id}/classes/{class_id}")

    def classify(self, project_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/classifications

        Train and make a map. The job's results are the map and its class areas.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST", f"projects/{project_id}/classifications", json=body, starts_job=True
            ),
        )

    def assess(
        self, project_id: int, result_id: int, body: Mapping[str, Any] | None = None
    ) -> types.Job:
        """POST /projects/{project_id}/results/{result_id}/assessments

        Measure a map's accuracy on test samples or, where there are none, by cross-validation.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST",
                f"projects/{project_id}/results/{result_id}/assessments",
                json=body,
                starts_job=True,
            ),
        )

    def compare(self, project_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/comparisons

        Rate every method on every feature set. The job's result is one table.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST", f"projects/{project_id}/comparisons", json=body, starts_job=True
            ),
        )

    def map_entry(self, project_id: int, result_id: int, entry: int) -> types.Job:
        """POST /projects/{project_id}/results/{result_id}/entries/{entry}/map

        Make the whole map of a comparison's entry, counted from 0, with the samples it used.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST",
                f"projects/{project_id}/results/{result_id}/entries/{entry}/map",
                starts_job=True,
            ),
        )

    def rank_features(self, project_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/feature-rankings

        Judge the bands, features and layers that a classification would use. Makes a table.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST", f"projects/{project_id}/feature-rankings", json=body, starts_job=True
            ),
        )

    def list_invitations(
        self, *, limit: int | None = None, after: int | None = None
    ) -> types.PageInvitation:
        """GET /admin/invitations

        Those to the server, and those into any project.
        """
        return cast(
            "types.PageInvitation",
            self._api.request("GET", "admin/invitations", params=dict(limit=limit, after=after)),
        )

    def invite_to_server(self, body: Mapping[str, Any]) -> types.NewInvitation:
        """POST /admin/invitations"""
        return cast(
            "types.NewInvitation", self._api.request("POST", "admin/invitations", json=body)
        )

    def withdraw_invitation(self, invitation_id: int) -> None:
        """DELETE /admin/invitations/{invitation_id}"""
        self._api.request("DELETE", f"admin/invitations/{invitation_id}")

    def list_project_invitations(
        self, project_id: int, *, limit: int | None = None, after: int | None = None
    ) -> types.PageInvitation:
        """GET /projects/{project_id}/invitations"""
        return cast(
            "types.PageInvitation",
            self._api.request(
                "GET", f"projects/{project_id}/invitations", params=dict(limit=limit, after=after)
            ),
        )

    def invite_to_project(self, project_id: int, body: Mapping[str, Any]) -> types.NewInvitation:
        """POST /projects/{project_id}/invitations

        An administrator's link can also create an account. Another owner's needs one.
        """
        return cast(
            "types.NewInvitation",
            self._api.request("POST", f"projects/{project_id}/invitations", json=body),
        )

    def withdraw_project_invitation(self, project_id: int, invitation_id: int) -> None:
        """DELETE /projects/{project_id}/invitations/{invitation_id}"""
        self._api.request("DELETE", f"projects/{project_id}/invitations/{invitation_id}")

    def read_invitation(self, body: Mapping[str, Any]) -> types.InvitationOffer:
        """POST /invitation/offer

        What a link offers. This does not spend it.
        """
        return cast(
            "types.InvitationOffer", self._api.request("POST", "invitation/offer", json=body)
        )

    def register(self, body: Mapping[str, Any]) -> types.User:
        """POST /invitation/account

        Accept an invitation with a new account, and sign in.
        """
        return cast("types.User", self._api.request("POST", "invitation/account", json=body))

    def accept_invitation(self, body: Mapping[str, Any]) -> None:
        """POST /invitation/acceptance

        Join the invitation's project with the account that you have.
        """
        self._api.request("POST", "invitation/acceptance", json=body)

    def run_recipe(self, project_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/jobs

        Run any recipe. Each of its outputs becomes a result.
        """
        return cast(
            "types.Job",
            self._api.request("POST", f"projects/{project_id}/jobs", json=body, starts_job=True),
        )

    def list_jobs(
        self,
        project_id: int,
        *,
        active: bool | None = None,
        limit: int | None = None,
        after: int | None = None,
    ) -> types.PageJob:
        """GET /projects/{project_id}/jobs"""
        return cast(
            "types.PageJob",
            self._api.request(
                "GET",
                f"projects/{project_id}/jobs",
                params=dict(active=active, limit=limit, after=after),
            ),
        )

    def get_job(self, project_id: int, job_id: int, *, wait: float | None = None) -> types.Job:
        """GET /projects/{project_id}/jobs/{job_id}"""
        return cast(
            "types.Job",
            self._api.request(
                "GET", f"projects/{project_id}/jobs/{job_id}", params=dict(wait=wait)
            ),
        )

    def cancel_job(self, project_id: int, job_id: int) -> types.Job:
        """POST /projects/{project_id}/jobs/{job_id}/cancel

        A job that has already ended stays as it is.
        """
        return cast(
            "types.Job", self._api.request("POST", f"projects/{project_id}/jobs/{job_id}/cancel")
        )

    def get_tilejson(
        self,
        project_id: int,
        layer: str,
        *,
        bands: str | None = None,
        low: str | None = None,
        high: str | None = None,
    ) -> types.TileJson:
        """GET /projects/{project_id}/layers/{layer}/tilejson"""
        return cast(
            "types.TileJson",
            self._api.request(
                "GET",
                f"projects/{project_id}/layers/{_quoted(layer)}/tilejson",
                params=dict(bands=bands, low=low, high=high),
            ),
        )

    def get_tile(
        self,
        project_id: int,
        layer: str,
        z: int,
        x: int,
        y: int,
        *,
        bands: str | None = None,
        low: str | None = None,
        high: str | None = None,
        signature: str | None = None,
    ) -> bytes:
        """GET /projects/{project_id}/layers/{layer}/tiles/{z}/{x}/{y}.png"""
        return cast(
            "bytes",
            self._api.request(
                "GET",
                f"projects/{project_id}/layers/{_quoted(layer)}/tiles/{z}/{x}/{y}.png",
                params=dict(bands=bands, low=low, high=high, signature=signature),
            ),
        )

    def get_stretch(
        self,
        project_id: int,
        layer: str,
        *,
        bands: str | None = None,
        percent: float | None = None,
        bbox: str | None = None,
    ) -> types.Stretch:
        """GET /projects/{project_id}/layers/{layer}/stretch"""
        return cast(
            "types.Stretch",
            self._api.request(
                "GET",
                f"projects/{project_id}/layers/{_quoted(layer)}/stretch",
                params=dict(bands=bands, percent=percent, bbox=bbox),
            ),
        )

    def get_pixel(self, project_id: int, layer: str, *, lon: float, lat: float) -> types.Pixel:
        """GET /projects/{project_id}/layers/{layer}/pixel

        Values are null in gaps and off the layer.
        """
        return cast(
            "types.Pixel",
            self._api.request(
                "GET",
                f"projects/{project_id}/layers/{_quoted(layer)}/pixel",
                params=dict(lon=lon, lat=lat),
            ),
        )

    def list_legend_presets(self, project_id: int) -> list[types.LegendPreset]:
        """GET /projects/{project_id}/legend/presets"""
        return cast(
            "list[types.LegendPreset]",
            self._api.request("GET", f"projects/{project_id}/legend/presets"),
        )

    def add_legend_preset(self, project_id: int, name: str) -> None:
        """POST /projects/{project_id}/legend/presets/{name}

        Add the preset's classes. Those that the project already has stay as they are.
        """
        self._api.request("POST", f"projects/{project_id}/legend/presets/{_quoted(name)}")

    def get_matrix_cell(
        self, project_id: int, result_id: int, *, mapped: int, reference: int
    ) -> types.CellPoints:
        """GET /projects/{project_id}/results/{result_id}/cell

        For a design-based estimate, or an assessment on test samples.
        """
        return cast(
            "types.CellPoints",
            self._api.request(
                "GET",
                f"projects/{project_id}/results/{result_id}/cell",
                params=dict(mapped=mapped, reference=reference),
            ),
        )

    def list_members(
        self, project_id: int, *, limit: int | None = None, after: int | None = None
    ) -> types.PageMember:
        """GET /projects/{project_id}/members"""
        return cast(
            "types.PageMember",
            self._api.request(
                "GET", f"projects/{project_id}/members", params=dict(limit=limit, after=after)
            ),
        )

    def add_member(self, project_id: int, body: Mapping[str, Any]) -> types.Member:
        """POST /projects/{project_id}/members"""
        return cast(
            "types.Member", self._api.request("POST", f"projects/{project_id}/members", json=body)
        )

    def change_member(self, project_id: int, user_id: int, body: Mapping[str, Any]) -> types.Member:
        """PATCH /projects/{project_id}/members/{user_id}"""
        return cast(
            "types.Member",
            self._api.request("PATCH", f"projects/{project_id}/members/{user_id}", json=body),
        )

    def remove_member(self, project_id: int, user_id: int) -> None:
        """DELETE /projects/{project_id}/members/{user_id}

        Their samples stay. Their tile addresses for the project stop working.
        """
        self._api.request("DELETE", f"projects/{project_id}/members/{user_id}")

    def leave_project(self, project_id: int) -> None:
        """DELETE /projects/{project_id}/membership"""
        self._api.request("DELETE", f"projects/{project_id}/membership")

    def train_model(self, project_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/models

        Train on one scene or several, and keep the model without making a map.
        """
        return cast(
            "types.Job",
            self._api.request("POST", f"projects/{project_id}/models", json=body, starts_job=True),
        )

    def import_model(self, project_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/models/imports

        Add a model that Vereda exported. A worker checks all of the file first.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST", f"projects/{project_id}/models/imports", json=body, starts_job=True
            ),
        )

    def apply_model(self, project_id: int, result_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/models/{result_id}/maps

        Map a scene with a model. Bands are matched by role, or else by name, and by units.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST", f"projects/{project_id}/models/{result_id}/maps", json=body, starts_job=True
            ),
        )

    def get_model_details(self, project_id: int, result_id: int) -> types.ModelDetails:
        """GET /projects/{project_id}/results/{result_id}/model

        What a model has learnt. Given a map, it describes the model that made it.
        """
        return cast(
            "types.ModelDetails",
            self._api.request("GET", f"projects/{project_id}/results/{result_id}/model"),
        )

    def classify_objects(self, project_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/object-classifications

        Make a map with one class in each segment. The results are the map and its class areas.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST", f"projects/{project_id}/object-classifications", json=body, starts_job=True
            ),
        )

    def export_objects(
        self, project_id: int, result_id: int, body: Mapping[str, Any] | None = None
    ) -> types.Job:
        """POST /projects/{project_id}/results/{result_id}/object-exports

        Write segments to a GeoPackage with their attributes. Then download it by the job's id.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST",
                f"projects/{project_id}/results/{result_id}/object-exports",
                json=body,
                starts_job=True,
            ),
        )

    def download_objects(self, project_id: int, job_id: int, path: str | Path) -> Path:
        """GET /projects/{project_id}/object-exports/{job_id}

        The GeoPackage of a finished export, for a day.
        """
        return self._api.download(f"projects/{project_id}/object-exports/{job_id}", Path(path))

    def get_ogc_landing(self, project_id: int) -> types.OgcLanding:
        """GET /projects/{project_id}/ogc

        The address to give QGIS, as a WFS / OGC API - Features connection.
        """
        return cast("types.OgcLanding", self._api.request("GET", f"projects/{project_id}/ogc"))

    def get_ogc_conformance(self, project_id: int) -> types.OgcConformance:
        """GET /projects/{project_id}/ogc/conformance"""
        return cast(
            "types.OgcConformance",
            self._api.request("GET", f"projects/{project_id}/ogc/conformance"),
        )

    def list_ogc_collections(self, project_id: int) -> types.OgcCollections:
        """GET /projects/{project_id}/ogc/collections

        One for each sample set.
        """
        return cast(
            "types.OgcCollections",
            self._api.request("GET", f"projects/{project_id}/ogc/collections"),
        )

    def get_ogc_collection(self, project_id: int, set_id: int) -> types.OgcCollection:
        """GET /projects/{project_id}/ogc/collections/{set_id}"""
        return cast(
            "types.OgcCollection",
            self._api.request("GET", f"projects/{project_id}/ogc/collections/{set_id}"),
        )

    def list_ogc_features(
        self,
        project_id: int,
        set_id: int,
        *,
        bbox: str | None = None,
        limit: int | None = None,
        after: int | None = None,
    ) -> types.OgcFeatures:
        """GET /projects/{project_id}/ogc/collections/{set_id}/items

        Plain GeoJSON. A link with the relation `next` leads to the following page.
        """
        return cast(
            "types.OgcFeatures",
            self._api.request(
                "GET",
                f"projects/{project_id}/ogc/collections/{set_id}/items",
                params=dict(bbox=bbox, limit=limit, after=after),
            ),
        )

    def get_ogc_feature(self, project_id: int, set_id: int, sample_id: int) -> types.OgcFeature:
        """GET /projects/{project_id}/ogc/collections/{set_id}/items/{sample_id}"""
        return cast(
            "types.OgcFeature",
            self._api.request(
                "GET", f"projects/{project_id}/ogc/collections/{set_id}/items/{sample_id}"
            ),
        )

    def get_region(
        self,
        project_id: int,
        layer: str,
        *,
        lon: float,
        lat: float,
        tolerance: float | None = None,
        radius_px: int | None = None,
    ) -> types.Region:
        """GET /projects/{project_id}/layers/{layer}/region

        The connected pixels that resemble the one at a place, as a polygon for a sample.
        """
        return cast(
            "types.Region",
            self._api.request(
                "GET",
                f"projects/{project_id}/layers/{_quoted(layer)}/region",
                params=dict(lon=lon, lat=lat, tolerance=tolerance, radius_px=radius_px),
            ),
        )

    def get_segment(self, project_id: int, layer: str, *, lon: float, lat: float) -> types.Region:
        """GET /projects/{project_id}/layers/{layer}/segment

        The segment at a place, as a polygon for a sample.
        """
        return cast(
            "types.Region",
            self._api.request(
                "GET",
                f"projects/{project_id}/layers/{_quoted(layer)}/segment",
                params=dict(lon=lon, lat=lat),
            ),
        )

    def get_place(self, project_id: int, layer: str, *, x: float, y: float) -> types.PlacesPlace:
        """GET /projects/{project_id}/layers/{layer}/place

        The longitude and latitude of an easting and northing in the layer's coordinate system.
        """
        return cast(
            "types.PlacesPlace",
            self._api.request(
                "GET", f"projects/{project_id}/layers/{_quoted(layer)}/place", params=dict(x=x, y=y)
            ),
        )

    def preview(self, project_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/previews

        Only train, on the quick queue. The result's tiles are computed as they are viewed.

        Auto does not search here: it uses its last choice for the image, or else a random forest.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST", f"projects/{project_id}/previews", json=body, starts_job=True
            ),
        )

    def review(self, project_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/reviews

        Run an operation on what a preview learns from, or on its model. The result is not kept.
        """
        return cast(
            "types.Job",
            self._api.request("POST", f"projects/{project_id}/reviews", json=body, starts_job=True),
        )

    def list_procedures(
        self, project_id: int, *, limit: int | None = None, after: int | None = None
    ) -> types.PageSavedProcedure:
        """GET /projects/{project_id}/procedures"""
        return cast(
            "types.PageSavedProcedure",
            self._api.request(
                "GET", f"projects/{project_id}/procedures", params=dict(limit=limit, after=after)
            ),
        )

    def create_procedure(self, project_id: int, body: Mapping[str, Any]) -> types.SavedProcedure:
        """POST /projects/{project_id}/procedures"""
        return cast(
            "types.SavedProcedure",
            self._api.request("POST", f"projects/{project_id}/procedures", json=body),
        )

    def get_procedure(self, project_id: int, procedure_id: int) -> types.SavedProcedure:
        """GET /projects/{project_id}/procedures/{procedure_id}"""
        return cast(
            "types.SavedProcedure",
            self._api.request("GET", f"projects/{project_id}/procedures/{procedure_id}"),
        )

    def change_procedure(
        self, project_id: int, procedure_id: int, body: Mapping[str, Any]
    ) -> types.SavedProcedure:
        """PATCH /projects/{project_id}/procedures/{procedure_id}

        To undo a step, send the steps without it. A change to an old revision is refused.
        """
        return cast(
            "types.SavedProcedure",
            self._api.request(
                "PATCH", f"projects/{project_id}/procedures/{procedure_id}", json=body
            ),
        )

    def delete_procedure(self, project_id: int, procedure_id: int) -> None:
        """DELETE /projects/{project_id}/procedures/{procedure_id}

        The maps that it made stay.
        """
        self._api.request("DELETE", f"projects/{project_id}/procedures/{procedure_id}")

    def get_procedure_recipe(self, project_id: int, procedure_id: int) -> types.Recipe:
        """GET /projects/{project_id}/procedures/{procedure_id}/recipe

        The procedure as a recipe for `vereda run`.
        """
        return cast(
            "types.Recipe",
            self._api.request("GET", f"projects/{project_id}/procedures/{procedure_id}/recipe"),
        )

    def preview_procedure(self, project_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/procedure-previews

        Look at steps, saved or not. The results are a live layer and a table.

        `map` gives the map so far and its areas; `clusters`, the last step's cluster numbers and their
        signatures; `values`, what the last step thresholds and its histogram.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST", f"projects/{project_id}/procedure-previews", json=body, starts_job=True
            ),
        )

    def finish_procedure(
        self, project_id: int, procedure_id: int, body: Mapping[str, Any] | None = None
    ) -> types.Job:
        """POST /projects/{project_id}/procedures/{procedure_id}/maps

        Make an ordinary class map, with the project's legend, and its areas.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST",
                f"projects/{project_id}/procedures/{procedure_id}/maps",
                json=body,
                starts_job=True,
            ),
        )

    def replay_procedure(
        self, project_id: int, procedure_id: int, body: Mapping[str, Any]
    ) -> types.SavedProcedure:
        """POST /projects/{project_id}/procedures/{procedure_id}/replays

        Copy the steps to another scene. Its clusters take their labels from the nearest signatures.

        Give every layer again, since one from the old date would make a wrong map.
        """
        return cast(
            "types.SavedProcedure",
            self._api.request(
                "POST", f"projects/{project_id}/procedures/{procedure_id}/replays", json=body
            ),
        )

    def list_projects(
        self, *, limit: int | None = None, after: int | None = None
    ) -> types.PageProject:
        """GET /projects"""
        return cast(
            "types.PageProject",
            self._api.request("GET", "projects", params=dict(limit=limit, after=after)),
        )

    def create_project(self, body: Mapping[str, Any]) -> types.Project:
        """POST /projects"""
        return cast("types.Project", self._api.request("POST", "projects", json=body))

    def get_project(self, project_id: int) -> types.Project:
        """GET /projects/{project_id}"""
        return cast("types.Project", self._api.request("GET", f"projects/{project_id}"))

    def change_project(self, project_id: int, body: Mapping[str, Any]) -> types.Project:
        """PATCH /projects/{project_id}"""
        return cast(
            "types.Project", self._api.request("PATCH", f"projects/{project_id}", json=body)
        )

    def delete_project(self, project_id: int) -> None:
        """DELETE /projects/{project_id}

        It waits in the bin.
        """
        self._api.request("DELETE", f"projects/{project_id}")

    def publish(self, project_id: int, result_id: int) -> types.Job:
        """POST /projects/{project_id}/results/{result_id}/publication

        Publish a map's report as it is now. Publishing again updates it at the same link.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST", f"projects/{project_id}/results/{result_id}/publication", starts_job=True
            ),
        )

    def get_publication(self, project_id: int, result_id: int) -> types.PublishedLink | None:
        """GET /projects/{project_id}/results/{result_id}/publication

        Null if the map is not published.
        """
        return cast(
            "types.PublishedLink | None",
            self._api.request("GET", f"projects/{project_id}/results/{result_id}/publication"),
        )

    def withdraw(self, project_id: int, result_id: int) -> None:
        """DELETE /projects/{project_id}/results/{result_id}/publication

        The link stops working for good. Publishing again gives another.
        """
        self._api.request("DELETE", f"projects/{project_id}/results/{result_id}/publication")

    def read_publication(self, secret: str) -> str:
        """GET /published/{secret}

        Needs no account.
        """
        return cast("str", self._api.request("GET", f"published/{_quoted(secret)}"))

    def list_reference_points(
        self,
        project_id: int,
        sample_id: int,
        *,
        which: Literal["mine", "doubtful", "all"] | None = None,
        limit: int | None = None,
        after: int | None = None,
    ) -> types.PageReferencePoint:
        """GET /projects/{project_id}/reference-samples/{sample_id}/points

        Until points are shared out, the caller's are all those that nobody else has labelled.
        """
        return cast(
            "types.PageReferencePoint",
            self._api.request(
                "GET",
                f"projects/{project_id}/reference-samples/{sample_id}/points",
                params=dict(which=which, limit=limit, after=after),
            ),
        )

    def label_point(
        self, project_id: int, sample_id: int, number: int, body: Mapping[str, Any]
    ) -> None:
        """PUT /projects/{project_id}/reference-samples/{sample_id}/points/{number}/label

        Set or replace the caller's own label.
        """
        self._api.request(
            "PUT",
            f"projects/{project_id}/reference-samples/{sample_id}/points/{number}/label",
            json=body,
        )

    def unlabel_point(self, project_id: int, sample_id: int, number: int) -> None:
        """DELETE /projects/{project_id}/reference-samples/{sample_id}/points/{number}/label

        Take back the caller's own labels, those from files included.
        """
        self._api.request(
            "DELETE", f"projects/{project_id}/reference-samples/{sample_id}/points/{number}/label"
        )

    def settle_point(
        self, project_id: int, sample_id: int, number: int, body: Mapping[str, Any]
    ) -> None:
        """PUT /projects/{project_id}/reference-samples/{sample_id}/points/{number}/settlement

        Decide a point's class. The labels that it overrules are kept.
        """
        self._api.request(
            "PUT",
            f"projects/{project_id}/reference-samples/{sample_id}/points/{number}/settlement",
            json=body,
        )

    def share_points_out(
        self, project_id: int, sample_id: int, body: Mapping[str, Any]
    ) -> types.ReferenceSampleInfo:
        """PUT /projects/{project_id}/reference-samples/{sample_id}/assignments

        Deal the unlabelled points evenly, in place of any earlier sharing. No label is lost.
        """
        return cast(
            "types.ReferenceSampleInfo",
            self._api.request(
                "PUT", f"projects/{project_id}/reference-samples/{sample_id}/assignments", json=body
            ),
        )

    def list_reference_samples(
        self, project_id: int, *, limit: int | None = None, after: int | None = None
    ) -> types.PageReferenceSampleInfo:
        """GET /projects/{project_id}/reference-samples"""
        return cast(
            "types.PageReferenceSampleInfo",
            self._api.request(
                "GET",
                f"projects/{project_id}/reference-samples",
                params=dict(limit=limit, after=after),
            ),
        )

    def draw_reference_sample(self, project_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/reference-samples

        The job's outcome has the `reference_sample_id`.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST", f"projects/{project_id}/reference-samples", json=body, starts_job=True
            ),
        )

    def calculate_allocation(self, project_id: int, body: Mapping[str, Any]) -> list[types.Stratum]:
        """POST /projects/{project_id}/reference-samples/allocation

        The sample-size calculator: how many points a design would put in each class.
        """
        return cast(
            "list[types.Stratum]",
            self._api.request(
                "POST", f"projects/{project_id}/reference-samples/allocation", json=body
            ),
        )

    def get_reference_sample(self, project_id: int, sample_id: int) -> types.ReferenceSampleInfo:
        """GET /projects/{project_id}/reference-samples/{sample_id}"""
        return cast(
            "types.ReferenceSampleInfo",
            self._api.request("GET", f"projects/{project_id}/reference-samples/{sample_id}"),
        )

    def change_reference_sample(
        self, project_id: int, sample_id: int, body: Mapping[str, Any]
    ) -> types.ReferenceSampleInfo:
        """PATCH /projects/{project_id}/reference-samples/{sample_id}"""
        return cast(
            "types.ReferenceSampleInfo",
            self._api.request(
                "PATCH", f"projects/{project_id}/reference-samples/{sample_id}", json=body
            ),
        )

    def delete_reference_sample(self, project_id: int, sample_id: int) -> None:
        """DELETE /projects/{project_id}/reference-samples/{sample_id}

        Estimates that were made from it stay, each with its own copy of the labels.
        """
        self._api.request("DELETE", f"projects/{project_id}/reference-samples/{sample_id}")

    def export_reference_sample(
        self,
        project_id: int,
        sample_id: int,
        path: str | Path,
        *,
        format: Literal["gpkg", "zip", "geojson", "kml", "kmz", "gpx", "csv", "xlsx"]
        | Literal["json"]
        | None = None,
        revealed: bool | None = None,
    ) -> Path:
        """GET /projects/{project_id}/reference-samples/{sample_id}/export

        The points, ready for labelling. As json: the design with its points and labels.
        """
        return self._api.download(
            f"projects/{project_id}/reference-samples/{sample_id}/export",
            Path(path),
            format=format,
            revealed=revealed,
        )

    def import_reference_labels(
        self, project_id: int, sample_id: int, body: Mapping[str, Any]
    ) -> types.Job:
        """POST /projects/{project_id}/reference-samples/{sample_id}/imports

        Read labels from exported points. One that differs from a label on screen is unsettled.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST",
                f"projects/{project_id}/reference-samples/{sample_id}/imports",
                json=body,
                starts_job=True,
            ),
        )

    def estimate_accuracy(
        self, project_id: int, sample_id: int, body: Mapping[str, Any] | None = None
    ) -> types.Job:
        """POST /projects/{project_id}/reference-samples/{sample_id}/estimates

        Design-based accuracy and areas of any map of the sampled ground.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST",
                f"projects/{project_id}/reference-samples/{sample_id}/estimates",
                json=body,
                starts_job=True,
            ),
        )

    def compare_maps_on_sample(
        self, project_id: int, sample_id: int, body: Mapping[str, Any]
    ) -> types.Job:
        """POST /projects/{project_id}/reference-samples/{sample_id}/differences

        Test whether maps differ in overall accuracy. The table belongs to the first.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST",
                f"projects/{project_id}/reference-samples/{sample_id}/differences",
                json=body,
                starts_job=True,
            ),
        )

    def write_report(
        self, project_id: int, result_id: int, body: Mapping[str, Any] | None = None
    ) -> types.Job:
        """POST /projects/{project_id}/results/{result_id}/reports

        Write a map and its newest tables to a file. It changes nothing, so viewers may too.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST",
                f"projects/{project_id}/results/{result_id}/reports",
                json=body,
                starts_job=True,
            ),
        )

    def download_report(self, project_id: int, job_id: int, path: str | Path) -> Path:
        """GET /projects/{project_id}/reports/{job_id}

        The file that this job wrote. It is kept for a day.
        """
        return self._api.download(f"projects/{project_id}/reports/{job_id}", Path(path))

    def list_results(
        self,
        project_id: int,
        *,
        kind: Literal[
            "image", "map", "segments", "samples", "shapes", "reference", "model", "table"
        ]
        | None = None,
        parent_id: int | None = None,
        limit: int | None = None,
        after: int | None = None,
    ) -> types.PageResult:
        """GET /projects/{project_id}/results

        Previews are not listed.
        """
        return cast(
            "types.PageResult",
            self._api.request(
                "GET",
                f"projects/{project_id}/results",
                params=dict(kind=kind, parent_id=parent_id, limit=limit, after=after),
            ),
        )

    def get_result(self, project_id: int, result_id: int) -> types.Result:
        """GET /projects/{project_id}/results/{result_id}"""
        return cast(
            "types.Result", self._api.request("GET", f"projects/{project_id}/results/{result_id}")
        )

    def rename_result(
        self, project_id: int, result_id: int, body: Mapping[str, Any]
    ) -> types.Result:
        """PATCH /projects/{project_id}/results/{result_id}"""
        return cast(
            "types.Result",
            self._api.request("PATCH", f"projects/{project_id}/results/{result_id}", json=body),
        )

    def delete_result(self, project_id: int, result_id: int) -> None:
        """DELETE /projects/{project_id}/results/{result_id}

        Its tables go with it.
        """
        self._api.request("DELETE", f"projects/{project_id}/results/{result_id}")

    def get_rows(self, project_id: int, result_id: int) -> list[list[str | int | float | None]]:
        """GET /projects/{project_id}/results/{result_id}/rows

        Any table as a spreadsheet shows it, with its headings first.
        """
        return cast(
            "list[list[str | int | float | None]]",
            self._api.request("GET", f"projects/{project_id}/results/{result_id}/rows"),
        )

    def get_lineage(self, project_id: int, result_id: int) -> types.Lineage:
        """GET /projects/{project_id}/results/{result_id}/lineage

        The steps that made it, with their parameters, and the scenes and samples at their root.
        """
        return cast(
            "types.Lineage",
            self._api.request("GET", f"projects/{project_id}/results/{result_id}/lineage"),
        )

    def download_result(
        self,
        project_id: int,
        result_id: int,
        path: str | Path,
        *,
        format: Literal["tif", "zip", "csv", "json", "npz"] | None = None,
    ) -> Path:
        """GET /projects/{project_id}/results/{result_id}/download

        A raster as a Cloud Optimized GeoTIFF, alone or zipped with its sidecars; a table as CSV.
        """
        return self._api.download(
            f"projects/{project_id}/results/{result_id}/download", Path(path), format=format
        )

    def revise(self, project_id: int, result_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/results/{result_id}/revisions

        Make a new result from the same inputs. Steps that the change does not reach are reused.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST",
                f"projects/{project_id}/results/{result_id}/revisions",
                json=body,
                starts_job=True,
            ),
        )

    def inspect_sample_file(self, project_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/sample-files

        Look into uploaded files.

        The job's outcome has their `layers`, `fields` with values, some `geometries`, and `notes`. Its
        `question`, if there is one, names the option to give before importing.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST", f"projects/{project_id}/sample-files", json=body, starts_job=True
            ),
        )

    def import_samples(self, project_id: int, set_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/sample-sets/{set_id}/imports

        Add a file's features to a set. The outcome's `notes` list what was repaired or left out.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST",
                f"projects/{project_id}/sample-sets/{set_id}/imports",
                json=body,
                starts_job=True,
            ),
        )

    def export_samples(
        self,
        project_id: int,
        set_id: int,
        path: str | Path,
        *,
        format: Literal["gpkg", "zip", "geojson", "kml", "kmz", "gpx", "csv", "xlsx", "tif"]
        | None = None,
        scene_id: int | None = None,
    ) -> Path:
        """GET /projects/{project_id}/sample-sets/{set_id}/export

        A zip holds shapefiles. A tif is a class raster on the grid of `scene_id`.
        """
        return self._api.download(
            f"projects/{project_id}/sample-sets/{set_id}/export",
            Path(path),
            format=format,
            scene_id=scene_id,
        )

    def import_legend(self, project_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/legend/imports

        Read a CSV, XLSX or QGIS style. Classes of the same name take its codes and colours.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST", f"projects/{project_id}/legend/imports", json=body, starts_job=True
            ),
        )

    def export_legend(
        self, project_id: int, path: str | Path, *, format: Literal["csv", "qml"] | None = None
    ) -> Path:
        """GET /projects/{project_id}/legend/export"""
        return self._api.download(f"projects/{project_id}/legend/export", Path(path), format=format)

    def get_sample_history(self, project_id: int, sample_id: int) -> list[types.SampleVersion]:
        """GET /projects/{project_id}/samples/{sample_id}/history

        Every state of a sample, deleted or not, oldest first. The first is its author's.
        """
        return cast(
            "list[types.SampleVersion]",
            self._api.request("GET", f"projects/{project_id}/samples/{sample_id}/history"),
        )

    def restore_sample(
        self, project_id: int, sample_id: int, body: Mapping[str, Any]
    ) -> types.Sample:
        """POST /projects/{project_id}/samples/{sample_id}/restore

        Make an earlier state the newest. With `revision`, a change since then answers 409.
        """
        return cast(
            "types.Sample",
            self._api.request(
                "POST", f"projects/{project_id}/samples/{sample_id}/restore", json=body
            ),
        )

    def list_sample_sets(
        self, project_id: int, *, limit: int | None = None, after: int | None = None
    ) -> types.PageSampleSet:
        """GET /projects/{project_id}/sample-sets"""
        return cast(
            "types.PageSampleSet",
            self._api.request(
                "GET", f"projects/{project_id}/sample-sets", params=dict(limit=limit, after=after)
            ),
        )

    def create_sample_set(self, project_id: int, body: Mapping[str, Any]) -> types.SampleSet:
        """POST /projects/{project_id}/sample-sets"""
        return cast(
            "types.SampleSet",
            self._api.request("POST", f"projects/{project_id}/sample-sets", json=body),
        )

    def change_sample_set(
        self, project_id: int, set_id: int, body: Mapping[str, Any]
    ) -> types.SampleSet:
        """PATCH /projects/{project_id}/sample-sets/{set_id}"""
        return cast(
            "types.SampleSet",
            self._api.request("PATCH", f"projects/{project_id}/sample-sets/{set_id}", json=body),
        )

    def delete_sample_set(self, project_id: int, set_id: int) -> None:
        """DELETE /projects/{project_id}/sample-sets/{set_id}

        Refused while the set has samples.
        """
        self._api.request("DELETE", f"projects/{project_id}/sample-sets/{set_id}")

    def list_samples(
        self,
        project_id: int,
        *,
        set_id: int | None = None,
        bbox: str | None = None,
        id: list[int] | None = None,
        limit: int | None = None,
        after: int | None = None,
    ) -> types.PageSample:
        """GET /projects/{project_id}/samples"""
        return cast(
            "types.PageSample",
            self._api.request(
                "GET",
                f"projects/{project_id}/samples",
                params=dict(set_id=set_id, bbox=bbox, id=id, limit=limit, after=after),
            ),
        )

    def create_sample(self, project_id: int, body: Mapping[str, Any]) -> types.Sample:
        """POST /projects/{project_id}/samples"""
        return cast(
            "types.Sample", self._api.request("POST", f"projects/{project_id}/samples", json=body)
        )

    def edit_samples(self, project_id: int, body: Mapping[str, Any]) -> types.Edited:
        """POST /projects/{project_id}/samples/edits

        Create, change, delete and restore samples in one transaction.

        A stale revision answers 409, with the sample as it now is in `current`.
        """
        return cast(
            "types.Edited",
            self._api.request("POST", f"projects/{project_id}/samples/edits", json=body),
        )

    def get_sample(self, project_id: int, sample_id: int) -> types.Sample:
        """GET /projects/{project_id}/samples/{sample_id}"""
        return cast(
            "types.Sample", self._api.request("GET", f"projects/{project_id}/samples/{sample_id}")
        )

    def change_sample(
        self, project_id: int, sample_id: int, body: Mapping[str, Any]
    ) -> types.Sample:
        """PATCH /projects/{project_id}/samples/{sample_id}"""
        return cast(
            "types.Sample",
            self._api.request("PATCH", f"projects/{project_id}/samples/{sample_id}", json=body),
        )

    def delete_sample(
        self, project_id: int, sample_id: int, *, revision: int | None = None
    ) -> None:
        """DELETE /projects/{project_id}/samples/{sample_id}

        With `revision`, it is refused if someone has changed the sample since.
        """
        self._api.request(
            "DELETE", f"projects/{project_id}/samples/{sample_id}", params=dict(revision=revision)
        )

    def get_scene_sources(self, project_id: int) -> types.SceneSources:
        """GET /projects/{project_id}/scene-sources"""
        return cast(
            "types.SceneSources", self._api.request("GET", f"projects/{project_id}/scene-sources")
        )

    def list_stac_collections(self, project_id: int, *, catalogue: str) -> dict[str, str]:
        """GET /projects/{project_id}/scene-sources/stac/collections

        Each collection's title, by its id.
        """
        return cast(
            "dict[str, str]",
            self._api.request(
                "GET",
                f"projects/{project_id}/scene-sources/stac/collections",
                params=dict(catalogue=catalogue),
            ),
        )

    def search_stac(self, project_id: int, body: Mapping[str, Any]) -> types.StacItems:
        """POST /projects/{project_id}/scene-sources/stac/search

        Up to 100 items, newest first.
        """
        return cast(
            "types.StacItems",
            self._api.request(
                "POST", f"projects/{project_id}/scene-sources/stac/search", json=body
            ),
        )

    def import_stac_item(self, project_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/scene-sources/stac/import

        Fetch a window of an item as a scene. The job's outcome has `scene_ids`.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST",
                f"projects/{project_id}/scene-sources/stac/import",
                json=body,
                starts_job=True,
            ),
        )

    def list_server_files(self, project_id: int, *, path: str | None = None) -> types.ServerFolder:
        """GET /projects/{project_id}/scene-sources/folder

        For administrators: what a folder within the import folder holds, folders first.
        """
        return cast(
            "types.ServerFolder",
            self._api.request(
                "GET", f"projects/{project_id}/scene-sources/folder", params=dict(path=path)
            ),
        )

    def import_server_files(self, project_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/scene-sources/folder/import

        For administrators: make scenes of files on the server, which are left as they are.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST",
                f"projects/{project_id}/scene-sources/folder/import",
                json=body,
                starts_job=True,
            ),
        )

    def import_scene(self, project_id: int, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/scenes

        Convert uploads to scenes. The job's outcome has `scene_ids`.
        """
        return cast(
            "types.Job",
            self._api.request("POST", f"projects/{project_id}/scenes", json=body, starts_job=True),
        )

    def list_scenes(
        self, project_id: int, *, limit: int | None = None, after: int | None = None
    ) -> types.PageScene:
        """GET /projects/{project_id}/scenes"""
        return cast(
            "types.PageScene",
            self._api.request(
                "GET", f"projects/{project_id}/scenes", params=dict(limit=limit, after=after)
            ),
        )

    def get_scene(self, project_id: int, scene_id: int) -> types.Scene:
        """GET /projects/{project_id}/scenes/{scene_id}"""
        return cast(
            "types.Scene", self._api.request("GET", f"projects/{project_id}/scenes/{scene_id}")
        )

    def change_scene(self, project_id: int, scene_id: int, body: Mapping[str, Any]) -> types.Scene:
        """PATCH /projects/{project_id}/scenes/{scene_id}

        Correct what the pixels mean. Earlier results stay as they were made, and turn stale.
        """
        return cast(
            "types.Scene",
            self._api.request("PATCH", f"projects/{project_id}/scenes/{scene_id}", json=body),
        )

    def delete_scene(self, project_id: int, scene_id: int) -> None:
        """DELETE /projects/{project_id}/scenes/{scene_id}"""
        self._api.request("DELETE", f"projects/{project_id}/scenes/{scene_id}")

    def get_health(self) -> types.Health:
        """GET /health

        Open to all. Says only that this process answers.
        """
        return cast("types.Health", self._api.request("GET", "health"))

    def get_readiness(self) -> types.Readiness:
        """GET /ready

        Open to all. Answers 503 while the database or the data folder cannot be used.
        """
        return cast("types.Readiness", self._api.request("GET", "ready"))

    def get_metrics(self) -> str:
        """GET /metrics

        For Prometheus, with an administrator's token. Any API process gives the whole server's.
        """
        return cast("str", self._api.request("GET", "metrics"))

    def list_operations(self) -> types.PageOperationInfo:
        """GET /operations

        Every method, with its inputs and the JSON Schema of its parameters.
        """
        return cast("types.PageOperationInfo", self._api.request("GET", "operations"))

    def set_up(self, body: Mapping[str, Any]) -> types.User:
        """POST /setup

        Create the first administrator, and sign in.
        """
        return cast("types.User", self._api.request("POST", "setup", json=body))

    def get_session(self) -> types.User:
        """GET /session"""
        return cast("types.User", self._api.request("GET", "session"))

    def sign_in(self, body: Mapping[str, Any]) -> types.User:
        """POST /session

        Too many wrong passwords answer 429, for a minute at most.
        """
        return cast("types.User", self._api.request("POST", "session", json=body))

    def sign_out(self) -> None:
        """DELETE /session"""
        self._api.request("DELETE", "session")

    def change_password(self, body: Mapping[str, Any]) -> None:
        """POST /password

        Your other sessions end. Your API tokens stay.
        """
        self._api.request("POST", "password", json=body)

    def reset_password(self, body: Mapping[str, Any]) -> types.User:
        """POST /password/reset

        Choose a new password, and sign in. Every other session and API token ends.
        """
        return cast("types.User", self._api.request("POST", "password/reset", json=body))

    def list_templates(self, project_id: int) -> types.PageTemplate:
        """GET /projects/{project_id}/templates

        The studies, then the project's own. They all come on one page.
        """
        return cast(
            "types.PageTemplate", self._api.request("GET", f"projects/{project_id}/templates")
        )

    def save_template(self, project_id: int, body: Mapping[str, Any]) -> types.Template:
        """POST /projects/{project_id}/templates"""
        return cast(
            "types.Template",
            self._api.request("POST", f"projects/{project_id}/templates", json=body),
        )

    def rename_template(
        self, project_id: int, template: str, body: Mapping[str, Any]
    ) -> types.Template:
        """PATCH /projects/{project_id}/templates/{template}"""
        return cast(
            "types.Template",
            self._api.request(
                "PATCH", f"projects/{project_id}/templates/{_quoted(template)}", json=body
            ),
        )

    def delete_template(self, project_id: int, template: str) -> None:
        """DELETE /projects/{project_id}/templates/{template}

        What it has made stays.
        """
        self._api.request("DELETE", f"projects/{project_id}/templates/{_quoted(template)}")

    def export_template(self, project_id: int, template: str, path: str | Path) -> Path:
        """GET /projects/{project_id}/templates/{template}/download

        A saved template as a recipe file, for another project or for `vereda run`.
        """
        return self._api.download(
            f"projects/{project_id}/templates/{_quoted(template)}/download", Path(path)
        )

    def run_template(self, project_id: int, template: str, body: Mapping[str, Any]) -> types.Job:
        """POST /projects/{project_id}/templates/{template}/runs

        A study's results are its main maps and its closing table, which says what was left out.
        """
        return cast(
            "types.Job",
            self._api.request(
                "POST",
                f"projects/{project_id}/templates/{_quoted(template)}/runs",
                json=body,
                starts_job=True,
            ),
        )

    def list_tokens(self, *, limit: int | None = None, after: int | None = None) -> types.PageToken:
        """GET /tokens"""
        return cast(
            "types.PageToken",
            self._api.request("GET", "tokens", params=dict(limit=limit, after=after)),
        )

    def create_token(self, body: Mapping[str, Any]) -> types.NewToken:
        """POST /tokens

        The secret is shown only in this answer.
        """
        return cast("types.NewToken", self._api.request("POST", "tokens", json=body))

    def revoke_token(self, token_id: int) -> None:
        """DELETE /tokens/{token_id}"""
        self._api.request("DELETE", f"tokens/{token_id}")

    def create_upload(self, project_id: int, body: Mapping[str, Any]) -> types.Upload:
        """POST /projects/{project_id}/uploads

        Announce a file. Send its bytes with PUT, then name it in an import.
        """
        return cast(
            "types.Upload", self._api.request("POST", f"projects/{project_id}/uploads", json=body)
        )

    def get_upload(self, project_id: int, upload_id: int) -> types.Upload:
        """GET /projects/{project_id}/uploads/{upload_id}

        `received` is where to resume.
        """
        return cast(
            "types.Upload", self._api.request("GET", f"projects/{project_id}/uploads/{upload_id}")
        )

    def append_to_upload(
        self, project_id: int, upload_id: int, content: bytes, *, offset: int | None = None
    ) -> types.Upload:
        """PUT /projects/{project_id}/uploads/{upload_id}

        Send any number of bytes from `offset` on. A wrong offset answers 409 with `received`.
        """
        return cast(
            "types.Upload",
            self._api.request(
                "PUT",
                f"projects/{project_id}/uploads/{upload_id}",
                params=dict(offset=offset),
                content=content,
            ),
        )

    def list_users(
        self, *, limit: int | None = None, after: int | None = None
    ) -> types.PageAccount:
        """GET /admin/users"""
        return cast(
            "types.PageAccount",
            self._api.request("GET", "admin/users", params=dict(limit=limit, after=after)),
        )

    def create_user(self, body: Mapping[str, Any]) -> types.Account:
        """POST /admin/users

        Without a password, they choose one through a reset link.
        """
        return cast("types.Account", self._api.request("POST", "admin/users", json=body))

    def change_user(self, user_id: int, body: Mapping[str, Any]) -> types.Account:
        """PATCH /admin/users/{user_id}

        Disabling ends their sessions, tokens, tile addresses and invitations. Their work stays.
        """
        return cast(
            "types.Account", self._api.request("PATCH", f"admin/users/{user_id}", json=body)
        )

    def create_reset_link(self, user_id: int) -> types.ResetLink:
        """POST /admin/users/{user_id}/reset-link

        A link with which the user chooses a new password, once.
        """
        return cast(
            "types.ResetLink", self._api.request("POST", f"admin/users/{user_id}/reset-link")
        )
