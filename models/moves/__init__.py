"""Move puzzles: sliding blocks, a ball in grooves, and puzzles given as guarded moves."""

from __future__ import annotations

from typing import TYPE_CHECKING

import msgspec

from cpsolve.kind import Kind
from cpsolve.result import Goal, Result
from cpsolve.wording import plural

from . import check, draw
from .board import Board
from .instance import MovePuzzle, Solution

if TYPE_CHECKING:
    import click

    from cpsolve.search import Search

_SLIDING = {
    "steps": "one piece goes one cell",
    "slides": "one piece goes any distance in a straight line",
    "moves": "one piece goes along any path",
}
_GUARDED = {
    "steps": "one guarded move is made",
    "slides": "one guarded move is made any number of times",
    "moves": "one piece makes any number of guarded moves",
}


class MovesKind(Kind[MovePuzzle, Solution]):
    name = "moves"
    instance_type = MovePuzzle
    solution_type = Solution
    picture_types = (".svg",)

    def search(self, instance: MovePuzzle, search: Search[Solution]) -> None:
        from .solving import Explorer

        Explorer(instance, search).run(instance.survey)

    def check(self, instance: MovePuzzle, solution: Solution) -> None:
        check.check(instance, solution)

    def goal(self, instance: MovePuzzle) -> Goal:
        return Goal(minimise=True)

    def score(self, instance: MovePuzzle, solution: Solution) -> int:
        return len(solution.moves)

    def describe(self, instance: MovePuzzle) -> str:
        rules, metric = instance.rules, instance.metric
        unit = f"in one {metric[:-1]},"
        if isinstance(rules, Board):
            pieces = plural(len(rules.blocks), "sliding block") + " and a ball" * bool(rules.ball)
            like = "like blocks that the goal does not tell apart are interchangeable"
            return f"{pieces}; {like}; {unit} {_SLIDING[metric]}"
        return f"{plural(len(rules.rules), 'guarded move')}; {unit} {_GUARDED[metric]}"

    def sentence(self, instance: MovePuzzle, result: Result) -> str | None:
        if result.status == "none":
            return "the goal cannot be reached."
        if result.bounds.lower is None:
            return None
        length = plural(int(result.bounds.lower), instance.metric[:-1])
        if result.status == "optimal":
            return f"a shortest solution has {length}."
        return f"no solution has fewer than {length}."

    def draw(self, instance: MovePuzzle, solution: Solution) -> str:
        return draw.draw(instance, solution)

    def picture(self, instance: MovePuzzle, result: Result, suffix: str) -> str | None:
        from .pictures import storyboard

        if not result.solutions:
            return None
        return storyboard(result.name, instance, msgspec.convert(result.solutions[0], Solution))

    def commands(self) -> click.Group:
        from .cli import group

        return group


KIND = MovesKind()
