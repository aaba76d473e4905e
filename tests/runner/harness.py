"""Making toy instances, installing plug-ins, and watching real processes."""

import json
import os
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import msgspec

import cpsolve

PATIENCE = 60  # Reached only by a test that would otherwise hang.


def toy(size=1, **keys):
    return {"kind": "toy", "size": size, **keys}


def save(path, size=1, **keys):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(msgspec.toml.encode(toy(size, **keys)))
    return path


@cache
def solved(bundled):
    """One search of a bundled instance serves every test. A hard one stays open."""
    return cpsolve.solve(bundled, engine="auto", time_limit=3, workers=1)


def rows_of(text):
    return [json.loads(line) for line in text.splitlines()]


def register(folder, **points):
    """Make `folder` look as if a package with these kinds were installed in it."""
    record = folder / "plugin-1.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: plugin\nVersion: 1\n")
    lines = "".join(f"{name} = {target}\n" for name, target in points.items())
    (record / "entry_points.txt").write_text(f"[cpsolve.models]\n{lines}")


def python(*arguments, **how):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **how)


def wait_until(condition):
    give_up = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.01)


def pid_in(path):
    """The process id that a toy search leaves once it is under way."""
    wait_until(Path(path).exists)
    return int(Path(path).read_text())


def is_running(pid):
    """An orphan that nobody has reaped yet counts as ended."""
    try:
        os.kill(pid, 0)
        status = Path(f"/proc/{pid}/stat")
        return not (status.exists() and ") Z " in status.read_text())
    except (ProcessLookupError, FileNotFoundError):
        return False
