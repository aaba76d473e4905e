"""The Void Cube, a 3×3×3 twisting cube with no centres. See docs/void-cube.md."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cpsolve.kind import Draft, Kind
from cpsolve.result import Goal, Result
from cpsolve.wording import plural

from .check import check
from .instance import Turns, VoidCube, colours_of
from .notation import looks_like_scramble

if TYPE_CHECKING:
    from cpsolve.options import Options
    from cpsolve.search import Search


class VoidCubeKind(Kind[VoidCube, Turns]):
    name = "void-cube"
    instance_type = VoidCube
    solution_type = Turns
    picture_types = (".svg",)

    def search(self, instance: VoidCube, search: Search[Turns]) -> None:
        from .solving import solve

        solve(instance, search)

    def for_batch(self, instance: VoidCube, options: Options) -> Options:
        from .tables import tables

        tables()
        return options

    def check(self, instance: VoidCube, solution: Turns) -> None:
        check(instance, solution)

    def describe(self, instance: VoidCube) -> str:
        return "face turns, a half turn counting as one; any colour may end on any face"

    def draw(self, instance: VoidCube, solution: Turns) -> str:
        from .draw import draw

        return draw(colours_of(instance), solution.moves)

    def picture(self, instance: VoidCube, result: Result, suffix: str) -> str:
        from .pictures import svg

        return svg(colours_of(instance), result.solutions[0]["moves"] if result.solutions else ())

    def sentence(self, instance: VoidCube, result: Result) -> str | None:
        lower, upper = result.bounds.lower, result.bounds.upper
        if result.status == "none":
            return "no turns can solve this cube."
        if upper is None:
            return f"no solution was found; none has fewer turns than {lower}." if lower else None
        turns = plural(int(upper), "face turn")
        if result.status == "optimal":
            return f"a shortest solution has {turns}."
        return f"the best solution found has {turns}; none has fewer than {lower or 0}."

    def goal(self, instance: VoidCube) -> Goal:
        return Goal(minimise=True)

    def score(self, instance: VoidCube, solution: Turns) -> int:
        return len(solution.moves)

    def typed(self, text: str) -> Draft | None:
        return Draft({"kind": self.name, "scramble": text}) if looks_like_scramble(text) else None


KIND = VoidCubeKind()
