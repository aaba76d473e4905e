"""Constrained writing: pi mnemonics, acrostics, lipograms and ambigrams. See docs/wordplay.md."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import TYPE_CHECKING

import msgspec

from cpsolve.errors import InputError
from cpsolve.kind import Kind

from . import draw, wording
from .check import check
from .instance import Phrase, Writing
from .text import letters_of, read

if TYPE_CHECKING:
    import click
    from ortools.sat.python.cp_model import CpModel

    from cpsolve.result import Result
    from cpsolve.search import Search

_USUAL_LIMITS = {"compose": 5, "suggest": 20}


class WordplayKind(Kind[Writing, Phrase]):
    name = "wordplay"
    instance_type = Writing
    solution_type = Phrase
    picture_types = (".svg",)

    def search(self, instance: Writing, search: Search[Phrase]) -> None:
        if instance.task != "compose":
            from .solving import check_text, find_ambigrams, suggest

            tasks = {"check": check_text, "suggest": suggest, "ambigrams": find_ambigrams}
            tasks[instance.task](instance, search)
        elif search.options.engine == "kernel":
            raise InputError("wordplay has no kernel; use --engine cpsat")
        else:
            from .composing import compose

            compose(instance, int(self.enough(instance)), search)

    def enough(self, instance: Writing) -> float:
        return instance.limit or _USUAL_LIMITS.get(instance.task, math.inf)

    def check(self, instance: Writing, solution: Phrase) -> None:
        check(instance, solution)

    def identity(self, instance: Writing, solution: Phrase) -> Hashable:
        if solution.symmetry is not None:
            return solution.symmetry, frozenset(
                map(letters_of, (solution.text, solution.image or ""))
            )
        return tuple(read(solution.text).words)

    def describe(self, instance: Writing) -> str:
        return wording.rules(instance)

    def sentence(self, instance: Writing, result: Result) -> str | None:
        return wording.outcome(instance, result)

    def draw(self, instance: Writing, solution: Phrase) -> str:
        return draw.text(instance, solution)

    def picture(self, instance: Writing, result: Result, suffix: str) -> str | None:
        from .pictures import svg

        if not result.solutions:
            return None
        return svg(instance, msgspec.convert(result.solutions, list[Phrase]))

    def model(self, instance: Writing) -> CpModel:
        if instance.task != "compose":
            raise InputError(f"the task '{instance.task}' has no CP-SAT model; only compose has")
        from .model import build
        from .positions import choices_for

        return build(instance, choices_for(instance)).model

    def commands(self) -> click.Group:
        from .cli import group

        return group


KIND = WordplayKind()
