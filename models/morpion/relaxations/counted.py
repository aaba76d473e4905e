"""The rules of the `counted` model, as plain linear rows that need no solver.

There is a variable from 0 to 1 for each free point and each line of the board, and the score
is the sum of the points' variables. GLOP takes the rows with fractions, CP-SAT without.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..play.board import Board
from ..play.geometry import Dot, Line, Slot

Variable = Dot | Line


class Row(NamedTuple):
    """The sum of coefficient times variable is at most `limit`."""

    name: str
    terms: dict[Variable, int]
    limit: int


def variables(board: Board) -> list[Variable]:
    return [*board.free, *board.lines]


def name_of(variable: Variable) -> str:
    if isinstance(variable, Dot):
        return f"dot({variable.x},{variable.y})"
    (x1, y1), (x2, y2) = variable
    return f"line({x1},{y1},{x2},{y2})"


def rows(board: Board) -> Iterator[Row]:
    yield from each_slot_of_a_dot_holds_one_line(board)
    yield from as_many_lines_as_new_dots(board)
    yield from every_new_dot_is_on_a_line(board)
    if board.tight:
        yield from every_side_is_reached(board)
    if board.symmetric:
        yield from a_half_turn_changes_nothing(board)


def each_slot_of_a_dot_holds_one_line(board: Board) -> Iterator[Row]:
    """Parallel lines keep apart as the variant demands, and a line passes only through dots."""
    users: defaultdict[Slot, dict[Variable, int]] = defaultdict(dict)
    for line in board.lines:
        for slot in board.variant.slots(line):
            users[slot][line] = 1
    for (dot, step), lines in users.items():
        name = f"slot({dot.x},{dot.y},{step.dx},{step.dy})"
        yield Row(name, lines, 1) if dot in board.start else Row(name, {**lines, dot: -1}, 0)


def as_many_lines_as_new_dots(board: Board) -> Iterator[Row]:
    """Every move adds one of each."""
    yield from _zero("count", {v: 1 if isinstance(v, Line) else -1 for v in variables(board)})


def every_new_dot_is_on_a_line(board: Board) -> Iterator[Row]:
    for dot in board.free:
        terms: dict[Variable, int] = {
            line: -1 for line in board.variant.lines_through(dot) if line in board.lines
        }
        yield Row(f"on_a_line:{name_of(dot)}", {**terms, dot: 1}, 0)


def every_side_is_reached(board: Board) -> Iterator[Row]:
    for side, points in board.sides_to_reach.items():
        yield Row(f"reach:{side}", dict.fromkeys(points, -1), -1)


def a_half_turn_changes_nothing(board: Board) -> Iterator[Row]:
    for dot in board.free:
        if dot < (opposite := board.opposite(dot)):
            yield from _zero(f"turn:{name_of(dot)}", {dot: 1, opposite: -1})
    for line in board.lines:
        if line < (twin := board.opposite_line(line)):
            yield from _zero(f"turn:{name_of(line)}", {line: 1, twin: -1})


def _zero(name: str, terms: dict[Variable, int]) -> Iterator[Row]:
    """An equation as two rows, so that a proof needs no negative weights."""
    yield Row(f"{name}:le", terms, 0)
    yield Row(f"{name}:ge", {variable: -factor for variable, factor in terms.items()}, 0)
