"""Intervals cover the truth as often as they say, and drawing does not grow with the map."""

import subprocess
import sys

import numpy as np
import pytest
import rasterio
import shapely

from tests.support.rasters import samples_of
from tests.support.reference import labelled_sample, with_errors
from vereda.assess.estimate import estimate
from vereda.assess.zone_estimates import zone_estimates
from vereda.engine import Context
from vereda.simulate import simulate

REPEATS, SIDE = 400, 10_980


@pytest.mark.parametrize(
    ("method", "allocation", "sampled_seed"),
    [
        ("stratified", "floor", 0),
        ("stratified", "proportional", 0),
        ("stratified", "equal", 0),
        ("stratified", "floor", 1),  # strata from another map
        ("simple", "floor", 0),
        ("systematic", "floor", 0),
    ],
)
def test_intervals_cover_the_truth_95_times_in_100(method, allocation, sampled_seed):
    truth = simulate().truth
    mapped, sampled = with_errors(truth), with_errors(truth, sampled_seed)
    true_ha = np.bincount(truth.values.ravel())[1:] * 0.09
    accuracy = (mapped.values == truth.values)[truth.values > 0].mean()
    areas, overall, estimates = [], [], []
    for seed in range(REPEATS):
        sample = labelled_sample(sampled, truth, method=method, allocation=allocation, seed=seed)
        found = estimate(mapped, sample, context=Context(threads=1))
        ends = np.array([area.interval_ha or (0, 0) for area in found.areas])
        areas.append((ends[:, 0] <= true_ha) & (true_ha <= ends[:, 1]))
        overall.append(found.overall_interval[0] <= accuracy <= found.overall_interval[1])
        estimates.append([area.area_ha for area in found.areas])
    print(f"Areas {np.mean(areas):.3f} {np.mean(areas, axis=0)}, accuracy {np.mean(overall):.3f}")
    # 400 repeats leave a standard error of 0.011. A lattice beats the random sample whose
    # variance it borrows, and equal allocation seldom finds a rare class's omissions.
    assert 0.92 < np.mean(areas) < (0.99 if method == "systematic" else 0.97)
    assert np.mean(areas, axis=0).min() > (0.84 if allocation == "equal" else 0.9)
    assert 0.92 < np.mean(overall) < 0.98
    bias = np.mean(estimates, axis=0) - true_ha
    assert (np.abs(bias) < 4 * np.std(estimates, axis=0) / REPEATS**0.5).all()


def test_intervals_by_zone_cover_the_truth():
    truth = simulate().truth
    mapped, side = with_errors(truth), truth.grid.width // 3
    boxes = {f"{r}{c}": (c * side, r * side) for r in range(3) for c in range(3)}
    zones = samples_of(
        truth.grid,
        *((f"Z{n}", shapely.box(x, y, x + side, y + side)) for n, (x, y) in boxes.items()),
    )
    true_ha = {
        (f"Z{n}", c.name): 0.09 * (truth.values[0, y : y + side, x : x + side] == c.code).sum()
        for n, (x, y) in boxes.items()
        for c in truth.info.legend.classes
    }
    held = {True: [], False: []}
    for seed in range(REPEATS // 4):
        sample = labelled_sample(mapped, truth, seed=seed)
        for zone in zone_estimates(mapped, sample, zones, context=Context(threads=1)).zones:
            for area in zone.areas:
                if area.interval_ha:
                    low, high = area.interval_ha
                    held[area.points >= 10].append(low <= true_ha[zone.name, area.name] <= high)
    print(f"By zone: {np.mean(held[True]):.3f}, and below 10 points {np.mean(held[False]):.3f}")
    assert 0.93 < np.mean(held[True]) < 0.97


def test_a_full_scene_is_sampled_and_estimated_in_under_a_gigabyte(tmp_path):
    truth, path = simulate().truth, tmp_path / "map.tif"
    strip = np.tile(truth.values, (1, 1, 18))[:, :, :SIDE]
    place = {"crs": truth.grid.crs, "transform": truth.grid.transform, "compress": "zstd"}
    with rasterio.open(path, "w", "GTiff", SIDE, SIDE, 1, dtype="uint8", nodata=0, **place) as file:
        for row in range(0, SIDE, 640):
            height = min(640, SIDE - row)
            file.write(strip[:, :height], window=((row, row + height), (0, SIDE)))
    script = f"""
import re
from pathlib import Path
from vereda.assess.design import DesignOptions
from vereda.assess.drawing import draw_sample
from vereda.assess.estimate import estimate
from vereda.engine import Context
from vereda.formats.maps import open_map

class_map, context = open_map(Path({str(path)!r})), Context(threads=2)
for method in ("stratified", "simple", "systematic"):
    sample = draw_sample(class_map, DesignOptions(method=method, size=19_000), context=context)
found = estimate(class_map, sample.with_labels(list(sample.strata)), context=context)
print(found.overall_accuracy, re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    accuracy, peak_kb = map(float, done.stdout.split())
    print(f"Peak: {peak_kb / 1024:.0f} MB")
    assert accuracy == pytest.approx(1)
    assert peak_kb < 1000 * 1024
