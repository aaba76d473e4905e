"""A game as the text of a file, in the format that the name's ending chooses."""

from collections.abc import Collection, Sequence
from pathlib import PurePath

from cpsolve.errors import InputError

from ..play.game import Move
from ..play.geometry import Dot, Variant, VariantName, cross
from . import msr, pentasol

SUFFIXES = (".psol", ".txt", ".msr", ".msr.json")


def suffix_of(path: PurePath) -> str:
    """Which of `SUFFIXES` the name ends in."""
    for suffix in SUFFIXES:
        if path.name.lower().endswith(suffix):
            return suffix
    raise _unknown_suffix().placed(str(path))


def game_text(
    suffix: str,
    variant: Variant | VariantName,
    start: Collection[Dot] | None,
    moves: Sequence[Move],
) -> str:
    """The file for a legal game. With no moves, this asks whether the format can hold one."""
    rules = Variant.named(variant) if isinstance(variant, str) else variant
    if suffix not in SUFFIXES:
        raise _unknown_suffix()
    if start is not None and set(start) != cross(rules.length):
        raise InputError(
            "Pentasol and MSR hold only games from the standard cross; "
            "keep this one as a result, with --json"
        )
    if suffix.startswith(".msr"):
        return msr.write(rules.name, moves, compact=suffix == ".msr")
    if rules.length != pentasol.LENGTH:
        raise InputError(f"Pentasol holds only lines of five; save a {rules.name} game as .msr")
    return pentasol.write(moves)


def _unknown_suffix() -> InputError:
    return InputError(f"games are written as {', '.join(SUFFIXES)}; end the name in one")
