"""The benchmarks' input: real Landsat pixels, repeated to any size and made unique by noise."""

from pathlib import Path

import numpy as np
import rasterio
from affine import Affine

from vereda.engine import Array, Context
from vereda.engine.sampling import Sampler
from vereda.examples import fetch_north_carolina
from vereda.formats.images import open_image
from vereda.formats.vectors import read_samples

_TRAINING_PIXELS = 4000


def write(path: Path, values: Array, pixel_m: float = 30) -> None:
    count, height, width = values.shape
    place = {"crs": "EPSG:32617", "transform": Affine(pixel_m, 0, 6e5, 0, -pixel_m, 4e6)}
    layout = {"tiled": True, "interleave": "band", "bigtiff": "IF_SAFER"}
    with rasterio.open(
        path, "w", "GTiff", width, height, count, dtype=values.dtype, **place, **layout
    ) as target:
        target.write(values)


def make_scene(folder: Path, side_px: int, seed: int) -> None:
    """Write scene.tif (six uint16 bands), train.npz, grey, sar, pan, ms and map0 to map4.tif."""
    from sklearn.tree import DecisionTreeClassifier

    source = fetch_north_carolina(folder.parent / "north-carolina")
    landsat = open_image(sorted(source.glob("lsat7_2000_*.tif")))
    random = np.random.default_rng(seed)

    def to_16_bits(values: Array) -> Array:
        return values.astype(np.uint16) * 40 + random.integers(
            40, size=values.shape, dtype="uint16"
        )

    polygons = read_samples(source / "landsat96_polygons.shp", "id")
    labelled = Sampler(landsat, polygons).collect(Context(), cap=10**6)
    drawn = random.integers(len(labelled), size=_TRAINING_PIXELS)
    features, labels = to_16_bits(labelled.features[:, drawn].T), labelled.codes[drawn]
    interior = landsat.read().values[:, 50:390, 60:430].astype(np.uint8)
    mirrored = np.pad(interior, [(0, 0), (0, side_px), (0, side_px)], "symmetric")
    image = to_16_bits(mirrored[:, :side_px, :side_px])

    folder.mkdir(parents=True)
    np.savez(folder / "train.npz", X=features, y=labels.astype(np.uint8))
    write(folder / "scene.tif", image)
    infrared = image[3:4]
    steps = np.linspace(*np.percentile(infrared, [1, 99]), 33)[1:-1]
    write(folder / "grey.tif", np.digitize(infrared, steps).astype(np.uint8))
    write(folder / "sar.tif", np.float32(infrared * random.gamma(4, 1 / 4, infrared.shape)))
    write(folder / "pan.tif", image[1:4].mean(axis=0, keepdims=True).astype(np.uint16))
    coarse = image.reshape(len(image), side_px // 4, 4, -1, 4).mean(axis=(2, 4))
    write(folder / "ms.tif", coarse.astype(np.uint16), pixel_m=120)
    for number in range(5):
        tree = DecisionTreeClassifier(min_samples_leaf=10, max_features=3, random_state=number)
        mapped = tree.fit(features, labels).predict(image.reshape(len(image), -1).T)
        write(folder / f"map{number}.tif", mapped.astype(np.uint8).reshape(infrared.shape))
