"""Lists the model's solutions, and records one of each class."""

from itertools import combinations

from cpsolve import cpsat
from cpsolve.search import Search

from .instance import Cubes, Solution
from .model import CubesModel
from .stock import Stock
from .symmetry import Arrangement, Symmetries


def solve(instance: Cubes, search: Search[Solution]) -> None:
    search.engine = "cpsat"
    _note_letter_case(instance, search)
    stock, symmetries = Stock(instance), Symmetries(instance)
    model = CubesModel(stock, search.budget)
    classes: set[Arrangement] = set()

    def visit(values: cpsat.Values) -> bool:
        arrangement = model.arrangement(values)
        canonical = symmetries.canonical(arrangement)
        if canonical in classes:
            return True
        classes.add(canonical)
        return search.add(stock.solution(arrangement))

    if cpsat.enumerate_solutions(
        model.cp,
        model.variables,
        visit,
        search.budget,
        seed=search.options.seed,
        linearization_level=0,
    ):
        search.exhausted()


def _note_letter_case(instance: Cubes, search: Search[Solution]) -> None:
    """B and b may be black and blue, or a slip that takes solutions away."""
    for one, other in combinations(instance.labels, 2):
        if one.casefold() == other.casefold():
            search.notes.append(f"Letter case matters: '{one}' and '{other}' are different labels.")
            return
