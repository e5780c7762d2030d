"""The compiled code on disk, tried on a tiny kernel that is built as the real one is."""

import importlib
import os
import subprocess
import sys
from contextlib import contextmanager

import numba
import numpy as np
import pytest

from melbot.search.kernel.state import COMPILING

PART = """
from melbot.search.kernel.jit import compiled

@compiled
def scaled(number):
    return {factor} * number
"""
ENTRY = """
from melbot.search.kernel.jit import EntryPoint
from tiny_kernel.part import scaled

@EntryPoint
def run(numbers):
    return scaled(numbers[0])
"""
BYTES, WORDS = np.array([1, 1], np.uint8), np.array([257], np.uint16)


class Tiny:
    """A kernel that multiplies by a factor, which stands in another file than its entry point."""

    def __init__(self, folder):
        self.folder, self.package, self.cache = folder, folder / "tiny_kernel", folder / "cache"
        self.package.mkdir()
        (self.package / "__init__.py").touch()
        (self.package / "entry.py").write_text(ENTRY)
        self.set_factor(2)

    def set_factor(self, factor):
        (self.package / "part.py").write_text(PART.format(factor=factor))

    def files(self):
        return [path for path in self.cache.rglob("*") if path.is_file()]

    def run(self, numbers=BYTES):
        """The result after a fresh import, and how the code was got."""
        with self.imported() as run:
            return run(numbers), "loaded" if run.quick.stats.cache_hits else "compiled"

    @contextmanager
    def imported(self):
        try:
            yield importlib.import_module("tiny_kernel.entry").run
        finally:
            for name in ("tiny_kernel", "tiny_kernel.entry", "tiny_kernel.part"):
                sys.modules.pop(name, None)

    def start(self, kind, before_call):
        script = (
            "import numpy as np; from tiny_kernel.entry import run;"
            f"{before_call}; print(run(np.array([100], '{kind}')))"
        )
        settings = {"NUMBA_CACHE_DIR": str(self.cache), "PYTHONDONTWRITEBYTECODE": "1"}
        settings["PYTHONPATH"] = os.pathsep.join(sys.path)
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "-c", script]
        return subprocess.Popen(command, env=os.environ | settings, text=True, **pipes)


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    tiny = Tiny(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tiny.cache))
    return tiny


def test_each_type_is_compiled_once_and_says_so(tiny, monkeypatch):
    events = []
    monkeypatch.setattr(COMPILING, "set", lambda: events.append("set"))
    monkeypatch.setattr(COMPILING, "clear", lambda: events.append("clear"))
    assert [tiny.run(BYTES), tiny.run(WORDS)] == [(2, "compiled"), (514, "compiled")]
    assert [tiny.run(BYTES), tiny.run(WORDS)] == [(2, "loaded"), (514, "loaded")]
    assert events == ["set", "clear"] * 2


def test_a_failed_compile_is_not_reported_as_still_going(tiny):
    tiny.set_factor("None")
    with pytest.warns(UserWarning, match="the quick way"), pytest.raises(numba.TypingError):
        tiny.run()
    assert not COMPILING.is_set()


@pytest.mark.parametrize(
    "internal",
    ["numba.core.caching.CompileResultCacheImpl", "melbot.search.kernel.unit.Unit.finalize"],
)
def test_public_numba_takes_over_with_one_notice(tiny, internal, monkeypatch):
    monkeypatch.setattr(internal, None)
    with (
        tiny.imported() as run,
        pytest.warns(UserWarning, match="the quick way .* slower") as notices,
    ):
        assert [run(BYTES), run(WORDS)] == [2, 514]
    assert len(notices) == 1


def test_a_change_in_any_source_replaces_the_code(tiny):
    tiny.run()
    tiny.set_factor(3)
    assert [tiny.run(), tiny.run()] == [(3, "compiled"), (3, "loaded")]
    assert len(tiny.files()) == 1


def test_another_numba_keeps_its_own_code(tiny, monkeypatch):
    tiny.run()
    with monkeypatch.context() as patch:
        patch.setattr(numba, "__version__", "0.0")
        assert tiny.run() == (2, "compiled")
    assert tiny.run() == (2, "loaded")


def flip_a_bit(content, at):
    return content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda content: b"", id="empty"),
        pytest.param(lambda content: content[: len(content) // 2], id="half"),
        pytest.param(lambda content: content[:-1], id="one byte short"),
        pytest.param(lambda content: bytes(len(content)), id="zeros"),
        pytest.param(lambda content: flip_a_bit(content, 12), id="an early bit"),
        pytest.param(lambda content: flip_a_bit(content, len(content) // 2), id="a later bit"),
    ],
)
def test_damaged_code_is_compiled_again_and_replaced(tiny, damage):
    tiny.run()
    (file,) = tiny.files()
    file.write_bytes(damage(file.read_bytes()))
    assert [tiny.run(), tiny.run()] == [(2, "compiled"), (2, "loaded")]


def test_it_runs_where_no_folder_is_writable(tiny, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr(os, "makedirs", refuse)
    with pytest.warns(UserWarning, match="no folder for it is writable"):
        assert [tiny.run(), tiny.run()] == [(2, "compiled")] * 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file sizes")
def test_a_failed_save_stops_nothing_and_revives_no_older_code(tiny):
    tiny.run()
    tiny.set_factor(3)
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048))"
    output, errors = tiny.start("uint8", limit).communicate()
    assert output == "300\n"
    assert "cannot keep the compiled search" in errors and "Traceback" not in errors
    assert tiny.files() == []
    assert tiny.run() == (3, "compiled")


@pytest.mark.slow
def test_first_runs_at_once_all_work_and_keep_their_code(tiny):
    runs = [tiny.start(kind, "print(flush=True); input()") for kind in ("uint8", "uint8", "uint16")]
    for run in runs:
        run.stdout.readline()
    for run in runs:
        print(file=run.stdin, flush=True)
    assert [run.communicate() for run in runs] == [("200\n", "")] * 3
    assert [tiny.run(BYTES), tiny.run(WORDS)] == [(2, "loaded"), (514, "loaded")]
