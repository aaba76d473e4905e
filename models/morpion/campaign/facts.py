"""What the journal has shown about each box. None of it depends on the target."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from cpsolve.errors import CheckError

from ..play.game import Game
from ..play.geometry import Cube, Dot, Margins
from .boxes import canonical
from .entries import TRUSTED, Entry, check_entry, halves
from .openings import openings
from .subject import ROOT, Subject


@dataclass
class Tree:
    """The work on one question about a box: is it feasible, or how long can its games be?"""

    splits: dict[Cube, Dot] = field(default_factory=dict)
    retries: Counter[Cube] = field(default_factory=Counter)
    seconds: float = 0.0


@dataclass
class BoxFacts:
    """`refuted` and `certified` hold the least number of moves that is out of reach."""

    refuted: dict[Cube, int] = field(default_factory=dict)
    certified: float = math.inf
    longest: int | None = None
    conceded: bool = False
    feasibility: Tree = field(default_factory=Tree)
    length: Tree = field(default_factory=Tree)
    failed_proofs: Counter[int] = field(default_factory=Counter)
    cpu_seconds: float = 0.0

    def refutes(self, at_least: int, cube: Cube = ()) -> bool:
        return self.refuted.get(cube, math.inf) <= at_least

    def tree(self, at_least: int) -> Tree:
        return self.length if at_least else self.feasibility

    def open_cubes(self, at_least: int) -> Iterator[Cube]:
        splits = self.tree(at_least).splits
        waiting: list[Cube] = [()]
        while waiting:
            if self.refutes(at_least, cube := waiting.pop()):
                continue
            if cube in splits:
                waiting += reversed(halves(cube, splits[cube]))
            else:
                yield cube

    def refute(self, at_least: int, cube: Cube) -> None:
        while not self.refutes(at_least, cube):
            self.refuted[cube] = at_least
            if not cube:
                return
            cube, both = cube[:-1], halves(cube[:-1], cube[-1][0])
            if not all(half in self.refuted for half in both):
                return
            at_least = max(self.refuted[half] for half in both)


class Facts:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.boxes: defaultdict[Margins, BoxFacts] = defaultdict(BoxFacts)
        self.best: Game | None = None
        self.jobs = 0
        self.withdrawn = 0
        self.boxes[ROOT].longest = 0

    def check(self, entry: Entry) -> None:
        check_entry(self.subject, entry)
        if entry.game is None and entry.box != (name := canonical(self.subject, entry.box)):
            raise CheckError(f"box {entry.box} goes by the name {name}")

    def add(self, entry: Entry) -> None:
        """Take in a checked entry. Raises `CheckError` if a game and a refutation now disagree."""
        box = canonical(self.subject, entry.box)  # A game is journalled the way up that it came.
        known, at_least = self.boxes[box], entry.at_least
        tree = known.tree(at_least)
        self.jobs += 1
        known.cpu_seconds += entry.cpu_seconds
        if entry.game is not None:
            self._add_game(entry.game)
        elif entry.status == "open":
            tree.seconds += entry.cpu_seconds
            if entry.split is None:
                tree.retries[entry.cube] += 1
            else:
                tree.splits.setdefault(entry.cube, entry.split)
        elif entry.status == "refuted" and entry.model in TRUSTED:
            tree.seconds += entry.cpu_seconds
            known.refute(at_least, entry.cube)
        elif entry.status == "refuted":
            self.withdrawn += 1
        elif entry.status == "conceded":
            known.conceded = True
        elif entry.status == "certified":
            known.certified = min(known.certified, at_least)
            known.refute(at_least, ())
        elif entry.status == "uncertified":
            known.failed_proofs[at_least] += 1
        self._require_agreement(box)

    def refuted(self) -> dict[Margins, int]:
        return {box: known.refuted[()] for box, known in self.boxes.items() if () in known.refuted}

    def _add_game(self, game: Game) -> None:
        if self.best is None or game.score > self.best.score:
            self.best = game
        for box, moves in openings(self.subject, game.moves).items():
            known = self.boxes[name := canonical(self.subject, box)]
            known.longest = max(moves, known.longest or 0)
            self._require_agreement(name)

    def _require_agreement(self, box: Margins) -> None:
        known = self.boxes[box]
        if known.longest is not None and known.refutes(known.longest):
            raise CheckError(
                f"a checked game of {known.longest} moves has box {box}, where the journal rules "
                f"out {known.refuted[()]} or more: it was altered, or a model is unsound"
            )
