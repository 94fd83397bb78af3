"""Machine code on disk is used only for the source and the types that it was compiled from."""

import re
import runpy
import sys
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest
from numba.core.caching import IndexDataCacheFile

import vereda
from vereda.engine import compiler

NAME = "package.method.first.loops"


@pytest.fixture
def fresh_kernel(tmp_path, monkeypatch):
    """Gives the kernel as a new process would find it. It adds another package's constant."""
    own, other = tmp_path / "first" / "loops.py", tmp_path / "second" / "constants.py"
    for path in (own, other):
        path.parent.mkdir()
    own.write_text("def added(values):\n    return values[0] + STEP\n")
    other.write_text("STEP = 1")
    monkeypatch.setitem(sys.modules, NAME, module := ModuleType(NAME))

    def load():
        compiler._stamps.cache_clear()
        vars(module).update(STEP=runpy.run_path(other)["STEP"])
        exec(compile(own.read_text(), own, "exec"), vars(module))
        return compiler.compiled(module.added)

    assert load()(np.int64([1])) == 2
    return load


def test_an_update_to_another_kernel_package_is_noticed(fresh_kernel, tmp_path):
    assert (unchanged := fresh_kernel())(np.int64([1])) == 2
    assert not unchanged.stats.cache_misses
    (tmp_path / "second" / "constants.py").write_text("STEP = 10")
    assert fresh_kernel()(np.int64([1])) == 11


def test_a_compiler_that_is_killed_after_an_update_leaves_no_stale_code(
    fresh_kernel, tmp_path, monkeypatch
):
    own = tmp_path / "first" / "loops.py"
    own.write_text("def added(values):\n    return values[0] - STEP\n")
    with monkeypatch.context() as killed:
        killed.setattr(IndexDataCacheFile, "_save_data", lambda *_: None)
        fresh_kernel()(np.int64([1]))
    assert fresh_kernel()(np.int64([1])) == 0


def test_two_compilers_that_choose_one_file_do_not_swap_their_code(fresh_kernel, monkeypatch):
    with monkeypatch.context() as at_once:  # it saw no index, and its own was overwritten
        at_once.setattr(IndexDataCacheFile, "_load_index", lambda _: {})
        at_once.setattr(IndexDataCacheFile, "_save_index", lambda *_: None)
        fresh_kernel()(np.float64([1]))
    assert fresh_kernel()(np.int64([1])) == 2


def test_numba_is_never_entered_by_a_submodule():
    """One thread in `import numba` and another in `import numba.extending` deadlock."""
    firsts = {
        path.name: found[1]
        for path in Path(vereda.__file__).parent.rglob("*.py")
        if (found := re.search(r"(?m)^(?:from|import) (numba\S*)", path.read_text("utf-8")))
    }
    assert set(firsts.values()) == {"numba"}, firsts
