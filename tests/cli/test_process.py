"""What only a real process shows: imports, pipes, terminals and signals."""

import json
import os
import pty
import signal
import subprocess
import sys
import time
from subprocess import PIPE

import pytest

from tagase.cli import COMMANDS

TAGASE = [sys.executable, "-m", "tagase"]
RECORDS = b'{"text": "We cut the pear with a spoon."}\n' * 50_000


@pytest.mark.parametrize("words", [[], *([name] for name in COMMANDS)], ids=str)
def test_help_imports_no_heavy_library(words):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *TAGASE[1:], *words, "--help"], capture_output=True
    )
    assert (done.returncode, done.stdout[:13]) == (0, b"usage: tagase")
    assert b"argparse" in done.stderr
    assert b"numpy" not in done.stderr


def test_standard_input_is_tagged(model):
    done = subprocess.run([*TAGASE, "tag", "-m", model], input=b"We cut the fig.", capture_output=True)
    assert json.loads(done.stdout)["entities"][0]["text"] == "fig"


def test_a_terminal_gets_highlighted_text(corpus):
    screen, device = pty.openpty()
    with subprocess.Popen(
        [*TAGASE, "convert", corpus], stdout=device, env=os.environ | {"NO_COLOR": ""}
    ) as process:
        os.close(device)
        with open(screen, "rb") as stream:
            lines = [stream.readline() for _ in range(2)]
            process.terminate()
    assert b"\x1b[2m[fruit]" in lines[1]


def test_a_closed_pipe_is_quiet(tmp_path):
    (path := tmp_path / "in.jsonl").write_bytes(RECORDS)
    with subprocess.Popen([*TAGASE, "convert", path], stdout=PIPE, stderr=PIPE) as process:
        assert b"pear" in process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_is_quiet_and_leaves_no_file(tmp_path, number):
    with subprocess.Popen(
        [*TAGASE, "convert", "-o", tmp_path / "out.jsonl"], stdin=PIPE, stderr=PIPE
    ) as process:
        process.stdin.write(RECORDS)
        process.stdin.flush()
        while process.poll() is None and not any(path.stat().st_size for path in tmp_path.iterdir()):
            time.sleep(0.01)
        process.send_signal(number)
        assert process.communicate()[1] == b""
    assert (process.returncode, list(tmp_path.iterdir())) == (128 + number, [])


@pytest.mark.parametrize(
    ("closed", "words", "status", "message"),
    [
        (0, ["convert"], 1, b"standard input is closed"),
        (0, ["convert", "-"], 1, b"standard input is closed"),
        (1, ["convert", "in.txt"], 1, b"Bad file descriptor"),
        (1, ["convert", "in.txt", "-o", "out.jsonl"], 0, b"1 read"),
        (2, ["convert", "missing.txt"], 1, b""),
    ],
)
def test_a_closed_stream_gives_no_traceback(tmp_path, closed, words, status, message):
    (tmp_path / "in.txt").write_text("Gout")
    words = [tmp_path / word if "." in word else word for word in words]
    done = subprocess.run([*TAGASE, *words], capture_output=True, preexec_fn=lambda: os.close(closed))
    assert (done.returncode, done.stdout) == (status, b"")
    assert message in done.stderr and done.stderr.count(b"\n") == bool(message)


def test_a_second_ctrl_c_in_haste_lets_the_first_tidy_up():
    program = """
import signal
from tagase.cli import main
def work(_):
    try:
        signal.raise_signal(signal.SIGINT)
    finally:
        signal.raise_signal(signal.SIGINT)
        print("tidied", flush=True)
main(work)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (130, b"tidied\n", b"")
