"""Put the built front end and the migrations inside the wheel."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class FrontEndHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # served from the checkout instead
            return
        npm = shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building Vereda needs Node.js 20.19 or later, with npm on PATH.")
        for arguments in (["ci", "--include=dev", "--ignore-scripts"], ["run", "build"]):
            subprocess.run([npm, *arguments], cwd=Path(self.root, "frontend"), check=True)
        build_data["force_include"] |= {
            "frontend/dist": "vereda_server/static",
            "migrations": "vereda_server/migrations",
        }
