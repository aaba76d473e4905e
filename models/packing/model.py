"""The CP-SAT model: one Boolean for each placement of each class of pieces.

Copies of a class have no variables of their own, so no two assignments differ only in which
copy went where. Every other variable follows from the placements, so none repeats a solution.
"""

from collections.abc import Sequence

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from cpsolve.budget import Budget

from .geometry import neighbours
from .problem import Placement, Placements, Problem


class PackingModel:
    """`used[i]` says whether `placements[i]` is in the packing."""

    def __init__(self, problem: Problem, placements: Placements, budget: Budget) -> None:
        self.problem = problem
        self.cp = CpModel()
        self.placements = [placement for places in placements for placement in places]
        self.used: list[IntVar] = []
        self._budget = budget
        self._of_class: list[list[tuple[Placement, IntVar]]] = [[] for _ in problem.classes]
        self._covering: list[list[IntVar]] = [[] for _ in problem.cells]
        self._occupied: dict[int, dict[int, IntVar]] = {}
        for placement in self.placements:
            budget.check()
            used = self.cp.new_bool_var("")
            self.used.append(used)
            self._of_class[placement.piece].append((placement, used))
            for cell in placement.cells:
                self._covering[cell].append(used)
        self._empty = {
            cell: self.cp.new_bool_var(f"empty {problem.cells[cell]}")
            for cell in range(len(problem.cells))
            if problem.most_holes > 0 and cell not in problem.required
        }
        self._copies = [
            self.cp.new_int_var(each.min, each.max, f"copies of class {piece}")
            for piece, each in enumerate(problem.classes)
        ]

        self.each_piece_is_used_within_its_range()
        self.each_cell_is_covered_once_or_empty()
        self.holes_are_few_enough()
        self.pieces_and_holes_fill_the_board()
        self.named_pieces_touch()
        self.as_much_as_possible_is_packed()

    def each_piece_is_used_within_its_range(self) -> None:
        for piece, each in enumerate(self.problem.classes):
            self._budget.check()
            used = [used for _, used in self._of_class[piece]]
            if each.min == each.max == 1:
                self.cp.add_exactly_one(used)
            else:
                self.cp.add(LinearExpr.sum(used) == self._copies[piece])

    def each_cell_is_covered_once_or_empty(self) -> None:
        for cell, covering in enumerate(self._covering):
            self._budget.check()
            self.cp.add_exactly_one(
                [*covering, self._empty[cell]] if cell in self._empty else covering
            )

    def holes_are_few_enough(self) -> None:
        if self.problem.instance.holes is not None:
            holes = min(self.problem.instance.holes, len(self._empty))
            self.cp.add(LinearExpr.sum(list(self._empty.values())) <= holes)

    def pieces_and_holes_fill_the_board(self) -> None:
        """Implied by the rules above. It ends a branch as soon as too many cells are cut off."""
        holes = LinearExpr.sum(list(self._empty.values()))
        self.cp.add(self._volume() + holes == len(self.problem.cells))

    def named_pieces_touch(self) -> None:
        """For each rule, some cell of the one piece lies next to a cell of the other."""
        for first, second in sorted(map(sorted, self.problem.contacts)):
            others = self._cells_of(second)
            meetings = []
            for cell, here in self._cells_of(first).items():
                self._budget.check()
                around = map(self.problem.number.get, neighbours(self.problem.cells[cell]))
                beside = [others[next_to] for next_to in around if next_to in others]
                meets = self.cp.new_bool_var("")
                self.cp.add_implication(meets, here)
                self.cp.add_bool_or([~meets, *beside])
                for there in beside:
                    self.cp.add_bool_or([~here, ~there, meets])
                meetings.append(meets)
            self.cp.add_bool_or(meetings)

    def as_much_as_possible_is_packed(self) -> None:
        if self.problem.instance.maximise:
            self.cp.maximize(self.score)

    @property
    def score(self) -> LinearExpr:
        by_pieces = self.problem.instance.maximise == "pieces"
        return LinearExpr.sum(self._copies) if by_pieces else self._volume()

    def packing(self, values: Sequence[int]) -> list[Placement]:
        """The placements that these values of `used` choose."""
        return [placement for placement, used in zip(self.placements, values, strict=True) if used]

    def _volume(self) -> LinearExpr:
        return LinearExpr.weighted_sum(self._copies, [each.size for each in self.problem.classes])

    def _cells_of(self, piece: int) -> dict[int, IntVar]:
        """For each cell that the class can reach, whether it covers it."""
        if piece not in self._occupied:
            covering: dict[int, list[IntVar]] = {}
            for placement, used in self._of_class[piece]:
                for cell in placement.cells:
                    covering.setdefault(cell, []).append(used)
            self._occupied[piece] = {cell: self.cp.new_bool_var("") for cell in covering}
            for cell, occupied in self._occupied[piece].items():
                self.cp.add_exactly_one([~occupied, *covering[cell]])
        return self._occupied[piece]
