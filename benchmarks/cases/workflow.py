"""The urban-rural study, from its files to four maps and their accuracies.

The peers share the chain: Orfeo ToolBox sharpens, and GRASS does the rest, segmenting on one core
while it measures texture on another. Neither has ECHO, so they make three maps to our four.
"""

from pathlib import Path

import numpy as np
import pyogrio.raw
import shapely

from benchmarks.case import Case, Job, program
from vereda.engine.evaluation import output_files, run_recipe
from vereda.formats.images import open_image
from vereda.formats.vectors import read_samples
from vereda.workflows.templates import Given, find_template

_PLOTS, _PLOT_PX, _FEWEST_PLOTS = 600, 8, 20
_CHAIN = """
set -e
otbcli_ExtractROI -in "$0/ms.tif" -cl Channel2 Channel3 Channel4 -out three.tif uint16
otbcli_BundleToPerfectSensor -inp "$0/pan.tif" -inxs three.tif -out fused.tif uint16
r.in.gdal fused.tif output=band
for part in training test; do
  v.in.ogr $part.gpkg output=$part
  v.to.rast $part output=$part use=attr attribute_column=class
done

classify() {  # a name, the bands to train on, and the bands to map
  i.group group=$1 subgroup=$1 input=$2
  i.gensig trainingmap=training group=$1 subgroup=$1 signaturefile=$1
  i.group group=$1_all subgroup=$1 input=$3
  i.maxlik group=$1_all subgroup=$1 signaturefile=$1 output=$1
  r.out.gdal -c $1 output=$1.tif type=Byte --overwrite
  r.kappa classification=$1 reference=test output=$1.txt --overwrite
}
bands=band.1,band.2,band.3
for n in 1 2 3; do r.support band.$n semantic_label=b$n; done

by_segment() {
  i.group group=bands input=$bands
  i.segment group=bands output=segments threshold=0.03 minsize=10 memory=4000
  for n in 1 2 3; do
    r.stats.zonal base=segments cover=band.$n method=average output=mean.$n
    r.support mean.$n semantic_label=b$n
  done
  classify means $bands mean.1,mean.2,mean.3
}
by_pixel() {
  classify pixels $bands $bands
  r.rescale.eq band.2 output=grey to=0,31
  r.texture grey output=texture size=9 method=sa,contrast
  classify textured $bands,texture_SA,texture_Contr $bands,texture_SA,texture_Contr
}
by_segment & other=$!
by_pixel
wait $other
"""


def _write_plots(scene: Path, scratch: Path) -> None:
    """Scattered squares, each labelled with the commonest class of one of the scene's maps."""
    class_map = open_image([scene / "map0.tif"])
    grid, across = class_map.grid, class_map.grid.width // _PLOT_PX
    cells = np.random.default_rng(0).choice(across**2, _PLOTS, replace=False)
    corner, classes = _PLOT_PX * np.array(np.divmod(cells, across)), class_map.read().values[0]
    codes = np.array(
        [
            np.bincount(classes[y : y + _PLOT_PX, x : x + _PLOT_PX].ravel()).argmax()
            for x, y in corner.T
        ]
    )
    plots = shapely.box(*grid.to_ground(*corner), *grid.to_ground(*(corner + _PLOT_PX)))
    common = np.flatnonzero(np.bincount(codes)[codes] >= _FEWEST_PLOTS)
    codes[common] = 1 + np.unique(codes[common], return_inverse=True)[1]  # as i.maxlik numbers them
    for name, part in (("training", common[::2]), ("test", common[1::2])):
        shapes, place = (
            shapely.to_wkb(plots[part]),
            {"geometry_type": "Polygon", "crs": str(grid.crs)},
        )
        pyogrio.raw.write(scratch / f"{name}.gpkg", shapes, [codes[part]], ["class"], **place)


def _vereda(scene: Path, scratch: Path) -> Job:
    _write_plots(scene, scratch)
    study = find_template("urban-rural").with_params({"bands": [2, 3, 4], "texture_band": 3})

    def job() -> None:
        images = {"scene": open_image([scene / "ms.tif"]), "pan": open_image([scene / "pan.tif"])}
        samples = {name: read_samples(scratch / f"{name}.gpkg") for name in ("training", "test")}
        given = {name: [Given(name, image.bands)] for name, image in images.items()}
        recipe = study.build(given | {name: [Given()] for name in samples}).recipe
        run_recipe(recipe, {**images, **samples}, output_files(recipe, scratch))

    return job


def _peers(scene: Path, scratch: Path) -> Job:
    _write_plots(scene, scratch)
    grass = ("grass", "--tmp-location", "{scene}/pan.tif", "--exec")
    job = program(*grass, "sh", "-c", _CHAIN, "{scene}")(scene, scratch)
    assert callable(job)
    return job


CASES = [
    Case("Workflow, urban-rural", 4096, _vereda, {"GRASS and Orfeo ToolBox": _peers}, target=10)
]
