"""Run what the docs print."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support.data import REPOSITORY


def blocks(page, language):
    text = (REPOSITORY / "docs" / page).read_text()
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def shell(script, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {name: str(one) for name, one in variables.items()} | {"PATH": path}
    return subprocess.check_output(["sh", "-ec", script], env=environment, text=True)
