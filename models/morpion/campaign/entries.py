"""A line of `jobs.jsonl`: one job, and how it ended."""

from typing import Annotated, Literal

import msgspec

from cpsolve.errors import CheckError, InputError

from ..check import check
from ..instance import MAX_MOVES
from ..play.game import Game
from ..play.geometry import Box, Cube, Dot, Margins
from .subject import Subject

Status = Literal["refuted", "game", "open", "conceded", "stopped", "certified", "uncertified"]

MODEL = "branching/1"
# Journalled refutations count only under these names. Withdraw a version that proves unsound.
TRUSTED = frozenset({MODEL})


class Entry(
    msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True, omit_defaults=True
):
    """Has the tight `box` a game of `at_least` moves or more whose dots obey `cube`?"""

    box: Margins
    at_least: Annotated[int, msgspec.Meta(ge=0, le=MAX_MOVES)]
    cube: Cube = ()
    status: Status
    model: str | None = None
    cpu_seconds: Annotated[float, msgspec.Meta(ge=0, le=10**9)]
    split: Dot | None = None
    game: Game | None = None


def decoded(record: bytes) -> Entry:
    try:
        return msgspec.json.decode(record, type=Entry)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"this is not a job: {error}") from None


def halves(cube: Cube, point: Dot) -> tuple[Cube, Cube]:
    return (*cube, (point, True)), (*cube, (point, False))


def check_entry(subject: Subject, entry: Entry) -> None:
    """Raise `CheckError` unless the entry makes sense alone. Its game is replayed."""
    box = entry.box
    if not subject.fits(box) or (subject.symmetric and box[:2] != box[2:]):
        raise CheckError(f"{box} is not a box of this campaign")
    if (entry.status == "game") != (entry.game is not None):
        raise CheckError("a job has a game exactly if its status is 'game'")
    if entry.split is not None and entry.status != "open":
        raise CheckError("only an open job is split")
    if entry.cube and entry.status in ("certified", "uncertified"):
        raise CheckError("a certificate is for a whole box")
    points = [point for point, _ in entry.cube] + ([entry.split] if entry.split else [])
    top, right, bottom, left = Box.around(subject.dots).widened(box)
    if len(set(points) - subject.dots) < len(points) or not all(
        left <= x <= right and top <= y <= bottom for x, y in points
    ):
        raise CheckError(f"a cube and its split must fix different free points of box {box}")
    if entry.game is not None:
        check(subject.question(box), entry.game)
        if entry.game.score < entry.at_least:
            raise CheckError(f"its game has {entry.game.score} moves, not {entry.at_least} or more")
