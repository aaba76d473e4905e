"""The CP-SAT models. Each adds rules to the one before, and every legal game satisfies all three.

counted  dots and lines that fit together; relaxations/counted.py has its rules
marked   and each line owns one new dot
game     and the dots can be played in some order: exact
"""

from collections.abc import Sequence

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from cpsolve.cpsat import weighted_sum

from .instance import IntegerModel
from .play.board import Board
from .play.game import Move
from .play.geometry import Dot, Line
from .relaxations import counted


class Model:
    """One of the models on a board, maximising the number of moves."""

    def __init__(self, board: Board, name: IntegerModel) -> None:
        self.board = board
        self.cp = CpModel()
        self.present = {
            variable: self.cp.new_bool_var(counted.name_of(variable))
            for variable in counted.variables(board)
        }
        self.owns: dict[tuple[Line, Dot], IntVar] = {}
        self.time: dict[Dot, IntVar] = {}
        self.score = LinearExpr.sum([self.present[dot] for dot in board.free])
        self.cp.maximize(self.score)

        self.dots_and_lines_fit_together()
        if name != "counted":
            self.each_line_owns_one_of_its_new_dots()
            self.each_new_dot_has_one_owner()
        if name == "game":
            self.an_owned_dot_comes_after_the_rest_of_its_line()
        if board.symmetric:
            self.opposite_moves_are_alike()

    def dots_and_lines_fit_together(self) -> None:
        for row in counted.rows(self.board):
            total = weighted_sum((factor, self.present[v]) for v, factor in row.terms.items())
            self.cp.add(total <= row.limit).with_name(row.name)

    def each_line_owns_one_of_its_new_dots(self) -> None:
        for line, dots in self.board.lines.items():
            for dot in dots:
                name = f"{counted.name_of(line)}:owns:{counted.name_of(dot)}"
                self.owns[line, dot] = self.cp.new_bool_var(name)
            self.cp.add_exactly_one(~self.present[line], *(self.owns[line, dot] for dot in dots))

    def each_new_dot_has_one_owner(self) -> None:
        for dot in self.board.free:
            lines = [n for n in self.board.variant.lines_through(dot) if n in self.board.lines]
            self.cp.add_exactly_one(~self.present[dot], *(self.owns[line, dot] for line in lines))

    def an_owned_dot_comes_after_the_rest_of_its_line(self) -> None:
        """Dots that do not depend on each other may share a time."""
        for dot in self.board.free:
            name = f"time:{counted.name_of(dot)}"
            self.time[dot] = self.cp.new_int_var(0, len(self.board.free), name)
        for (line, dot), owns in self.owns.items():
            for other in self.board.lines[line]:
                if other != dot:
                    self.cp.add(self.time[dot] > self.time[other]).only_enforce_if(owns)

    def opposite_moves_are_alike(self) -> None:
        """A game's lines decide who owns each dot and its earliest time, so those turn too."""
        board = self.board
        for (line, dot), owns in self.owns.items():
            if (line, dot) < (twin := (board.opposite_line(line), board.opposite(dot))):
                self.cp.add(owns == self.owns[twin])
        for dot, time in self.time.items():
            if dot < board.opposite(dot):
                self.cp.add(time == self.time[board.opposite(dot)])

    def score_is_at_least(self, moves: int) -> None:
        """Never exactly: a tight or symmetric box can hold a long game and no shorter one."""
        self.cp.add(self.score >= moves)

    def score_is_at_most(self, moves: int) -> None:
        self.cp.add(self.score <= moves)

    def values_for(self, moves: Sequence[Move]) -> list[tuple[IntVar, int]]:
        """Every variable's value in a game that fits the board."""
        owned = {(move.line, move.dot) for move in moves}
        present = {part for pair in owned for part in pair}
        earliest: dict[Dot, int] = {}
        for move in moves:
            earliest[move.dot] = 1 + max(earliest.get(dot, 0) for dot in move.line.dots)
        return [
            *((variable, int(key in present)) for key, variable in self.present.items()),
            *((variable, int(key in owned)) for key, variable in self.owns.items()),
            *((variable, earliest.get(dot, 0)) for dot, variable in self.time.items()),
        ]

    def hint(self, moves: Sequence[Move]) -> None:
        for variable, value in self.values_for(moves):
            self.cp.add_hint(variable, value)
