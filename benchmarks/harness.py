"""Run each contender in a fresh process, and print a Markdown table."""

import argparse
import importlib
import os
import pkgutil
import re
import resource
import secrets
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from benchmarks import cases
from benchmarks.case import CORES, Case
from benchmarks.scene import make_scene

_PEER_SETTINGS = {"ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS": str(CORES), "OTB_MAX_RAM_HINT": "4096"}


def all_cases() -> dict[str, Case]:
    modules = (f"{cases.__name__}.{entry.name}" for entry in pkgutil.iter_modules(cases.__path__))
    return {case.name: case for name in modules for case in importlib.import_module(name).CASES}


def measure(name: str, peer: str | None, scene: Path, repeat: int) -> tuple[float, float]:
    """The best seconds and the peak megabytes. The first run, which compiles, does not count."""
    case = all_cases()[name]
    with TemporaryDirectory() as scratch, ExitStack() as stack:
        job = (case.vereda if peer is None else case.peers[peer])(scene, Path(scratch))
        job = stack.enter_context(job) if isinstance(job, AbstractContextManager) else job
        Path("/proc/self/clear_refs").write_text("5")  # resets the peak
        times: list[float] = []
        prepared = set(Path(scratch).iterdir())
        while len(times) <= repeat:
            for output in {*Path(scratch).glob("*.tif"), *Path(scratch).glob("*.gpkg")} - prepared:
                output.unlink()  # or the run would pay for freeing the last one's file
            began = time.perf_counter()
            own = job()
            times.append(own if isinstance(own, float) else time.perf_counter() - began)
            if peer is not None and sum(times) > 8:  # a slow peer's noise hardly matters
                break
    own_kb = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])
    return min(times), max(own_kb, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("cases", nargs="*", help="the start of the names to run (default: all)")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--side", type=int, help="use this size for every case")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--scenes", type=Path, default=Path(gettempdir(), "vereda-benchmarks"))
    options = parser.parse_args()
    os.environ.update(_PEER_SETTINGS)
    print(f"Seed {options.seed}.\n")
    print("| Case | Side | Vereda s | Peak MB | Fastest peer | Peer s | Ratio | Target |")
    print("|---|--:|--:|--:|---|--:|--:|--:|")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for name, case in all_cases().items():
            if not name.startswith(tuple(options.cases or [""])):
                continue
            side = options.side or case.side_px
            scene = options.scenes.resolve() / f"{side}-{options.seed}"
            if not scene.is_dir():
                pool.submit(make_scene, scene, side, options.seed).result()
            seconds, peak = pool.submit(measure, name, None, scene, options.repeat).result()
            rivals, missing = {}, ""
            for peer in [] if options.no_peers else case.peers:
                try:
                    timing = pool.submit(measure, name, peer, scene, options.repeat)
                    rivals[peer], _ = timing.result()
                except (ImportError, FileNotFoundError, subprocess.CalledProcessError):
                    missing += f" ({peer} did not run)"
            row = f"| {name} | {side} | {seconds:.3g} | {peak:.0f} |"
            if rivals:
                best, fastest = min((taken, peer) for peer, taken in rivals.items())
                row += (
                    f" {fastest}{missing} | {best:.3g} | {best / seconds:.2f} | {case.target:.2g} |"
                )
            print(row if rivals else f"{row}{missing} | | | |", flush=True)
