"""The boxes that one game shows to be feasible."""

from collections import Counter
from collections.abc import Sequence

from ..check import margins_of
from ..play.game import Move
from ..play.geometry import Dot, Margins
from .subject import ROOT, Subject


def openings(subject: Subject, moves: Sequence[Move]) -> dict[Margins, int]:
    """The box of each opening, in any order of play, with the longest opening that has it.

    A move *needs* the box of its dot and of all the moves that it builds on. The moves whose needs
    lie in a box are a game, and its box is the join of their needs.
    """
    needs: dict[Dot, Margins] = {}
    for move in moves:
        top, right, bottom, left = own = margins_of(subject.dots, [move.dot])
        twin = Margins(bottom, left, top, right) if subject.symmetric else ROOT
        needs[move.dot] = _join(own, twin, *(needs.get(dot, ROOT) for dot in move.line.dots))
    counts = Counter(needs.values())
    boxes = {ROOT}
    for need in counts:
        boxes |= {_join(box, need) for box in boxes}
    return {
        box: sum(count for need, count in counts.items() if _join(box, need) == box)
        for box in boxes
    }


def _join(*boxes: Margins) -> Margins:
    return Margins(*map(max, *boxes))
