"""Starting dots as a drawing: `#` or `o` for a dot, `.` for none, x to the right and y down."""

import re
import textwrap
from collections.abc import Collection
from functools import lru_cache

from cpsolve.errors import InputError

from .geometry import Box, Dot

MAX_SIDE = 56

_MAX_CHARACTERS = 20_000
_STRAY = re.compile("[^#oO.]")


@lru_cache(16)
def read_drawing(drawing: str) -> frozenset[Dot]:
    """The dots of a drawing, whose first row and column are number 0."""
    if len(drawing) > _MAX_CHARACTERS:
        raise _too_large()
    lines = textwrap.dedent("\n".join(drawing.splitlines())).strip("\n").split("\n")
    rows = [
        row.strip() if "/" in line else row.rstrip()
        for line in lines
        for row in line.rstrip().removesuffix("/").split("/")
    ]
    for y, row in enumerate(rows):
        if stray := _STRAY.search(row):
            what = "a space" if stray[0].isspace() else f"'{stray[0]}'"
            raise InputError(
                f"row {y + 1} of the start holds {what}: write # or o for a dot and . for none",
                key="start",
                excerpt=row,
                column=stray.end(),
            )
    dots = {Dot(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark != "."}
    if not dots:
        raise InputError("the start has no dots: write # or o for each", key="start")
    if max(map(max, dots)) >= MAX_SIDE:
        raise _too_large()
    return frozenset(dots)


def drawing_of(dots: Collection[Dot]) -> str:
    """The drawing that `read_drawing` takes back to these dots, on one line."""
    box = Box.around(dots)
    if max(box.right, box.bottom) >= MAX_SIDE:
        raise _too_large()
    return "/".join(
        "".join("#" if (x, y) in dots else "." for x in range(box.right + 1))
        for y in range(box.bottom + 1)
    )


def _too_large() -> InputError:
    return InputError(f"a start may be at most {MAX_SIDE} points a side", key="start")
