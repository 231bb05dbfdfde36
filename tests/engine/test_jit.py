"""The compilation cache, tried in fresh processes on one small kernel."""

import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

from tagase.kernels import cache
from tagase.kernels.jit import driver
from tagase.kernels.structs import GrowingStruct

PROGRAM = "from tagase.text.characters import encode; print(encode('a1')[1].tolist())"


def start(folder, program=PROGRAM):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", program], env=environment, **pipes)


def messages_of(process):
    output, messages = process.communicate(timeout=300)
    assert (process.returncode, output) == (0, "[16, 14]\n"), messages
    return messages


def cut_short(data):
    return data[:30]


def zeroed_in_part(data):
    return data[:900] + bytes(900) + data[1800:]


def test_processes_that_start_cold_together_leave_a_cache_that_survives_damage(tmp_path):
    messages = [messages_of(process) for process in [start(tmp_path) for _ in range(3)]]
    assert max(message.count("compiling") for message in messages) == 1
    assert messages_of(start(tmp_path)) == ""
    for damage in cut_short, zeroed_in_part:
        paths = [path for path in tmp_path.rglob("*") if path.is_file()]
        assert paths
        for path in paths:
            path.write_bytes(damage(path.read_bytes()))
        assert "compiling" in messages_of(start(tmp_path))
    assert messages_of(start(tmp_path)) == ""


def test_without_a_writable_folder_it_runs_and_says_so_once(tmp_path):
    (tmp_path / "file").touch()
    assert messages_of(start(tmp_path / "file" / "cache")).count("every run compiles") == 1


def test_files_that_nothing_has_used_for_long_are_pruned(tmp_path):
    long_ago = time.time() - (cache.KEPT_DAYS + 1) * 24 * 3600
    folder = tmp_path / "cpython-39-numba0.1"
    folder.mkdir()
    for name in "tagase.old", "tagase.recent", "another-project":
        (folder / name).touch()
        if name != "tagase.recent":
            os.utime(folder / name, (long_ago, long_ago))
    messages_of(start(tmp_path))
    assert sorted(path.name for path in folder.iterdir()) == ["another-project", "tagase.recent"]


def test_an_interrupt_ends_the_compilation(tmp_path):
    process = start(tmp_path, "import tagase; tagase.load()('Aspirin works.'); print('finished')")
    assert "compiling" in process.stderr.readline()
    process.send_signal(signal.SIGINT)
    output, messages = process.communicate(timeout=300)
    assert output == "" and messages.splitlines()[-1] == "KeyboardInterrupt"
    # CPython exits with 1 if another thread, here the compiler's, calls `eval` while the traceback prints.
    assert process.returncode in (-signal.SIGINT, 1)


@pytest.mark.parametrize(
    ("line", "imported"),
    [
        ("from tagase.kernels.hashing import SEED", "hashing.py"),
        ("from tagase.kernels import arrays, hashing", "hashing.py"),
        ("from tagase.kernels import (\n    arrays,\n    hashing as h,\n)", "hashing.py"),
        ("import tagase.kernels.hashing", "hashing.py"),
        ("from tagase import labels", "labels.py"),
        ("from tagase.maxent.index import Index", "hashing.py"),
    ],
)
def test_the_cache_is_keyed_on_what_a_kernel_imports(monkeypatch, tmp_path, line, imported):
    path, read = tmp_path / "module.py", cache._source
    path.write_text(line)
    before = cache._source_digest.__wrapped__(str(path))
    for changed, matters in (imported, True), ("tagger.py", False):
        monkeypatch.setattr(
            cache, "_source", lambda one, name=changed: read(one) + "#" * one.endswith(f"/{name}")
        )
        assert (cache._source_digest.__wrapped__(str(path)) != before) == matters


@driver
def swapped(struct):
    old, struct.values = struct.values, np.zeros(struct.size, np.float64)
    return old


def test_a_struct_keeps_its_arrays_alive_and_frees_them():
    values = np.arange(3.0)
    references = sys.getrefcount(values)
    struct = GrowingStruct(size=2, values=values)
    assert swapped(struct).tolist() == [0, 1, 2]
    assert swapped(struct).tolist() == [0, 0]
    del struct
    assert sys.getrefcount(values) == references
