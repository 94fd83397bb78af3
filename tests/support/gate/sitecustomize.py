"""Holds a job in the middle of its map, so that a fault strikes there on a machine of any speed.

Python imports this into each process that has the folder on its PYTHONPATH. While the file that
TEST_GATE names exists, blocks from column 4096 on wait before they are computed.
"""

import os
import time
from pathlib import Path

from vereda.engine.local import _Local

gate, read = Path(os.environ["TEST_GATE"]), _Local._read


def read_when_open(raster, window):
    while raster.info.legend and window.column >= 4096 and gate.exists():
        gate.with_suffix(".reached").touch()
        time.sleep(0.05)
    return read(raster, window)


_Local._read = read_when_open
