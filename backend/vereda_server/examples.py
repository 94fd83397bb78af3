"""The two example projects."""

from collections.abc import Callable

from sqlalchemy import select

from vereda.engine import Acquisition, Band, Context, Raster, Samples
from vereda.engine.bands import Role
from vereda.examples import CREDIT, fetch_north_carolina
from vereda.formats.images import open_image
from vereda.formats.vectors import read_features
from vereda.simulate import simulate
from vereda_server.access import in_project
from vereda_server.models import Project, SampleSet
from vereda_server.projects import add_project
from vereda_server.samples.importing import add_samples
from vereda_server.scenes import store_scene
from vereda_server.site import Site

Contents = tuple[dict[str, Raster], Samples, Samples]
"""Scenes by name, training samples and test samples."""


def add_simulated_example(site: Site) -> None:
    def contents() -> Contents:
        landscape = simulate()
        scenes: dict[str, Raster] = {
            "Simulated scene": landscape.image,
            "Simulated pan": landscape.pan,
            "Simulated radar": landscape.radar,
        }
        for scene in landscape.stored_dates:
            scenes[f"Simulated {scene.info.acquisition.date}"] = scene
        return scenes, landscape.training, landscape.test

    description = (
        "A simulated farming frontier. Its scenes and samples come from a seeded generator, "
        "and show no real place."
    )
    _add(site, "simulated", "Simulated landscape", description, contents)


def add_north_carolina_example(site: Site) -> None:
    def contents() -> Contents:
        folder = fetch_north_carolina(site.settings.data_dir / "downloads" / "north-carolina")
        # Band 7 is left out: its gaps hide the only agriculture polygon.
        image = open_image(sorted(folder.glob("lsat7_2000_[1-5]0.tif")))
        roles: tuple[Role, ...] = ("blue", "green", "red", "nir", "swir1")
        bands = tuple(Band(name=f"B{n}", role=role, units="dn") for n, role in enumerate(roles, 1))
        image = image.described(bands=bands, acquisition=Acquisition(sensor="Landsat 7 ETM+"))
        polygons = read_features([folder / "landsat96_polygons.shp"]).samples("label")
        points = read_features([folder / "landsat96_points.shp"]).samples("label", polygons.legend)
        return {"Landsat 7, 2000": image}, polygons, points

    description = f"Real imagery, and a hard case: the labels are four years older. {CREDIT}"
    _add(site, "north-carolina", "North Carolina, Landsat 7", description, contents)


def _add(site: Site, key: str, name: str, description: str, make: Callable[[], Contents]) -> None:
    """Once only: an example that its users have deleted stays deleted."""
    with site.session.begin() as session:
        if session.scalar(select(Project).filter_by(example=key)):
            return
        scenes, training, test = make()
        project = add_project(
            session, Project(name=name, description=description, example=key), None
        )
        for scene_name, image in scenes.items():
            scene = store_scene(site.files(project.id), image, scene_name, Context())
            scene.project_id = project.id
            session.add(scene)
        add_samples(
            session, session.scalars(in_project(SampleSet, project.id)).one(), training, None
        )
        test_set = SampleSet(project_id=project.id, name="Test", purpose="test")
        session.add(test_set)
        session.flush()
        add_samples(session, test_set, test, None)
