"""How long a save takes on an idle server, and while people draw and pan and a scene classifies."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tests.support.deployments import Embedded, Team
from tests.support.faults import Study
from tests.support.load import invite, lost_edits, work_while_classifying
from tests.support.wide_scene import write_wide_scene
from vereda.simulate import simulate


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.load", description=__doc__)
    parser.add_argument("--embedded", action="store_true", help="instead of PostGIS and Redis")
    parser.add_argument("--people", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=30, help="saves by each person")
    options = parser.parse_args()
    kind = Embedded if options.embedded else Team
    with TemporaryDirectory() as name, kind(folder := Path(name)) as deployment:
        if kind is Team:
            deployment.add_workers(1)
        simulate().save(folder)
        scene = write_wide_scene(folder / "wide.tif", height_px=4300)
        study = Study(deployment, scene, folder / "training.gpkg")
        study.map_of(study.classify())  # which compiles
        alone, *people = invite(deployment, study, options.people + 1)
        alone.work(rounds=3)
        alone.save_seconds.clear()
        alone.work(2 * options.rounds, panning=False)
        jobs = work_while_classifying(study, people, options.rounds, trees=300)
        lost = lost_edits(study, [alone, *people])
    busy = [seconds for person in people for seconds in person.save_seconds]
    print("| Server | Saves | Median ms | 95th percentile ms |\n|---|--:|--:|--:|")
    for state, times in {"Idle": alone.save_seconds, f"{len(people)} people": busy}.items():
        median, tail = np.percentile(times, [50, 95]) * 1000
        print(f"| {state} | {len(times)} | {median:.1f} | {tail:.1f} |")
    ratio = np.percentile(busy, 95) / np.percentile(alone.save_seconds, 95)
    failed = sum(job["state"] != "succeeded" for job in jobs)
    print(f"\nRatio {ratio:.1f} (target 5). Lost edits: {len(lost)}.", end=" ")
    print(f"Classifications: {len(jobs)}, of which {failed} failed.")


if __name__ == "__main__":
    main()
