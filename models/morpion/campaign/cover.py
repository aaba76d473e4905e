"""The growing-box argument, as it is checked. It shares no code with the planner's graph."""

from collections.abc import Mapping
from functools import cache
from itertools import product
from typing import NamedTuple

from ..check import margins_of
from ..play.geometry import Box, Margins
from .subject import ROOT, Subject


class Cover(NamedTuple):
    """Every game has one of `boxes`, or one alike, and so at most `upper` moves."""

    upper: int
    boxes: frozenset[Margins]


def cover(subject: Subject, refuted: Mapping[Margins, int]) -> Cover | Margins:
    """The cover that the refutations make, or else a box that lacks one.

    `refuted` gives a number of moves that no game with exactly that box reaches.
    """
    steps = [
        (top, right, bottom, left)
        for top, right, bottom, left in product((0, 1), repeat=4)
        if (
            (top, right) == (bottom, left)
            if subject.symmetric
            else not (top and bottom) and not (right and left)
        )
    ]
    reached, seen = [ROOT], {ROOT}
    for box in reached:
        if box not in refuted:
            return box
        for step in steps if refuted[box] > 0 else ():
            wider = alike(subject, Margins(*map(int.__add__, box, step)))
            if wider not in seen:
                seen.add(wider)
                reached.append(wider)
    return Cover(max(refuted[box] for box in reached) - 1, frozenset(reached))


@cache
def alike(subject: Subject, box: Margins) -> Margins:
    """The greatest of the boxes that a turn or mirror of the start makes of this one."""
    inner = Box.around(subject.dots)
    outer = inner.widened(box)

    def centred(x: int, y: int) -> tuple[int, int]:
        """Doubled, since the centre may lie between points."""
        return 2 * x - inner.left - inner.right, 2 * y - inner.top - inner.bottom

    start = {centred(*dot) for dot in subject.dots}
    corners = centred(outer.left, outer.top), centred(outer.right, outer.bottom)
    images = []
    for across, down, order in product((1, -1), repeat=3):
        dots, ends = (
            {(across * point[::order][0], down * point[::order][1]) for point in points}
            for points in (start, corners)
        )
        if dots == start:
            images.append(Margins(*(doubled // 2 for doubled in margins_of(start, ends))))
    return max(images)
