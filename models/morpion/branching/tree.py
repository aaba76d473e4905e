"""The search: depth first, and every way of dividing a node covers all its solutions."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cpsolve.budget import Budget

from ..instance import IntegerModel
from ..play.board import Board
from ..play.geometry import Cube, Dot, Line
from ..relaxations.relaxed import is_solution
from . import choosing, knots, rules
from .field import DOT, FREE, MAY, MAY_HAVE_DOT, NEED_NOT, OWNERS, Layout, Table
from .nodes import Bench, Node

_CLOSE = 2.0  # Moves of surplus, below which prices are worth having, and knots worth untying.
_SURE, _FAIRLY_SURE = 0.1, 0.4  # How far the LP's values may be from whole numbers.
_MOST_TRIALS = 24
_NODES_A_TRIAL = 28  # Of the subtree that is expected.


class Solution(NamedTuple):
    dots: list[Dot]
    lines: list[Line]


class Choice(NamedTuple):
    """A dot or line that a parent decided, its value there, and whether the other way is done."""

    what: int
    point: int
    way: int
    value: float
    is_second: bool


@dataclass(slots=True)
class _Visit:
    """`surplus` is the parent's until the node's own is known. `share` is of the whole tree."""

    node: Node
    surplus: float
    share: float
    choice: Choice | None = None
    children: "Iterator[_Visit] | None" = None
    nodes_before: int = 0


class Tree:
    """The solutions of one model that have `at_least` moves. That may be raised at any time.

    With `at_least` 0 the search is steered by room rather than by score.
    """

    def __init__(self, board: Board, model: IntegerModel, at_least: int, cube: Cube = ()) -> None:
        self.at_least = at_least
        self.nodes = 0
        self.knots = 0
        self.done = 0.0
        self._board, self._model = board, model
        self._layout = layout = Layout(board, model)
        self._field = layout.field
        self._bench = Bench(layout)
        self._record = choosing.new_record(layout.size, 3.0 if at_least else 1.0)
        self._best = np.zeros((_MOST_TRIALS, 3), np.float32)
        self._sizes: dict[int, float] = {}
        self._in_pairs = board.symmetric and not any(p == board.opposite(p) for p in board.free)
        domain = layout.domain()
        for dot, present in cube:
            (layout.demand if present else layout.forbid)(domain, DOT, layout.point(dot))
        self._path = [_Visit(self._bench.root(domain, at_least), math.inf, 1.0)]

    def next_solution(self, budget: Budget) -> Solution | None:
        """None once all is ruled out. After a solution, raise `at_least` above it to go on.

        After `Stopped` it may be called again, and goes on where it was.
        """
        while self._path:
            budget.check()
            visit = self._path[-1]
            if visit.children is None:
                if self._rules_out(visit):
                    self.done += visit.share
                    self._path.pop()
                    continue
                domain, state, _ = visit.node
                decided = rules.is_decided(self._field, domain)
                doubt = choosing.doubt(self._field, domain, state, DOT, DOT)
                whole = doubt < _SURE and choosing.doubt(self._field, domain, state, 0, DOT) < _SURE
                if (decided or whole) and (solution := self._rounded(visit.node)):
                    return solution
                visit.children = iter(()) if decided else self._divide(visit, doubt)
                visit.nodes_before = self.nodes
            if child := next(visit.children, None):
                self._path.append(child)
            else:
                level = _level(self._path.pop().surplus)
                size = self.nodes - visit.nodes_before
                self._sizes[level] = 0.9 * self._sizes.get(level, size) + 0.1 * size
        return None

    def choices(self) -> Iterator[tuple[Dot, bool, bool]]:
        """The first decisions on the present path, while they are about dots.

        Each is a point, whether it has a dot, and whether the other way has been ruled out.
        """
        for visit in self._path[1:]:
            if visit.choice is None or visit.choice.what != DOT:
                return
            yield (
                self._layout.dot(visit.choice.point),
                bool(visit.choice.way),
                visit.choice.is_second,
            )

    @property
    def _goal(self) -> int:
        return self.at_least + (self._in_pairs and self.at_least % 2)

    def _rules_out(self, visit: _Visit) -> bool:
        self.nodes += 1
        goal, before = self._goal, visit.surplus
        surplus = self._bench.estimate(visit.node, goal)
        if choice := visit.choice:
            self._learn(choice.what, choice.point, choice.way, choice.value, before, surplus)
        if surplus > -math.inf and (surplus <= 0 or (goal and before < _CLOSE)):
            surplus = self._bench.press(visit.node, goal)
        visit.surplus = surplus
        return surplus == -math.inf

    def _learn(
        self, what: int, point: int, way: int, value: float, before: float, after: float
    ) -> float:
        loss = before - max(after, min(before, 0) - (2 if self.at_least else 0.3))
        choosing.learn(self._record, what, point, way, value, loss)
        return loss

    def _rounded(self, node: Node) -> Solution | None:
        """The LP's solution, if it is one in whole numbers. Decided values are taken as decided."""
        things = np.arange(DOT + 1)[:, None]
        may, need_not = (node.domain >> first + things & 1 for first in (MAY, NEED_NOT))
        there = may & (1 - need_not | (node.state[: DOT + 1] > 0.5))
        points = np.flatnonzero(there[DOT] & node.domain >> FREE)
        if not self.at_least <= len(points) == there[:DOT].sum():
            return None
        dots = [self._layout.dot(point) for point in points.tolist()]
        lines = [self._layout.line(*pair) for pair in np.argwhere(there[:DOT]).tolist()]
        return Solution(dots, lines) if is_solution(self._board, self._model, dots, lines) else None

    def _divide(self, visit: _Visit, doubt: float) -> Iterator[_Visit]:
        """The children of a node that has something undecided."""
        field, domain, state = self._field, visit.node.domain, visit.node.state
        close = doubt < _SURE or (self.at_least and visit.surplus < _CLOSE)
        if self._model == "game" and close and len(knot := knots.knot(field, domain, state)):
            self.knots += 1
            return self._by_first_dot(visit, knot)
        if self._model == "game" and doubt < (_FAIRLY_SURE if self.at_least else _SURE):
            direction, point = knots.crux(field, domain, state)
            if direction >= 0:
                return self._either_way(visit, direction, point)
        first = 0 if doubt < _SURE else DOT
        count = choosing.shortlist(field, domain, state, self._record, first, self._best)
        expected = self._sizes.get(_level(visit.surplus), 64 * visit.surplus)
        trials = min(count, int(expected / _NODES_A_TRIAL))
        options = self._best[:count][: max(trials, 1), 1:].astype(int).tolist()
        if len(options) > 1:
            visit.surplus = max(self._bench.estimate(visit.node, self._goal), 0)
            options = [max(options, key=lambda option: self._trial(visit, *option))]
        return self._either_way(visit, *options[0])

    def _trial(self, visit: _Visit, what: int, point: int) -> float:
        """The merit of a choice, from trying it both ways."""
        merit, value = 1.0, float(visit.node.state[what, point])
        for way in range(2):
            after = self._bench.estimate(self._decided(visit.node, what, point, way), self._goal)
            merit *= max(self._learn(what, point, way, value, visit.surplus, after), 0.002)
        return merit

    def _either_way(self, visit: _Visit, what: int, point: int) -> Iterator[_Visit]:
        value = float(visit.node.state[what, point])
        likelier = int(value > 0.5)
        for way in (likelier, 1 - likelier):
            choice = Choice(what, point, way, value, way != likelier)
            node = self._decided(visit.node, what, point, way)
            yield _Visit(node, visit.surplus, visit.share / 2, choice)

    def _by_first_dot(self, visit: _Visit, points: Table) -> Iterator[_Visit]:
        """One of the ways in adds the first dot among the points, or they all stay empty."""
        domain, depth = visit.node.domain, len(self._path)
        points = points[domain[points] >> FREE == 1]
        ways = rules.ways_in(self._field, domain, points).tolist()
        share = visit.share / (len(ways) + 1)
        for point, bit in ways:
            node = self._bench.copy(visit.node, depth)
            node.domain[point] &= ~OWNERS | 1 << bit
            self._layout.demand(node.domain, DOT, point)
            yield _Visit(node, visit.surplus, share)
            domain[point] &= ~(1 << bit)
        node = self._bench.copy(visit.node, depth)
        node.domain[points] &= ~MAY_HAVE_DOT
        yield _Visit(node, visit.surplus, share)

    def _decided(self, parent: Node, what: int, point: int, way: int) -> Node:
        node = self._bench.copy(parent, len(self._path))
        (self._layout.demand if way else self._layout.forbid)(node.domain, what, point)
        return node


def _level(surplus: float) -> int:
    """Nodes of one level tend to have subtrees of one size."""
    return int(3 * math.log2(max(surplus, 0.01)))
