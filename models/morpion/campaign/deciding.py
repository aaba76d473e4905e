"""One question of a campaign: has this tight box a game of so many moves, within a cube?

Only a worker needs the kernels, so they are imported where they are used.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from random import Random
from typing import TYPE_CHECKING, Literal, NamedTuple

from cpsolve.budget import Budget, Stopped

from ..play.board import Board
from ..play.game import Game, Move
from ..play.geometry import Cube, Dot
from ..play.playouts import playouts
from ..play.position import in_playing_order
from .entries import MODEL

if TYPE_CHECKING:
    from ..branching.tree import Tree

_PLAYOUTS = 30
_QUICK = 1.5  # Seconds. A tree that takes longer waits for a short search for a game.
_MOST_KNOTS = 300
_LOOK = 0.25  # Seconds between looks at the knots.


class Verdict(NamedTuple):
    """What is known of one cube.

    A `game` fits the board, but need not obey the cube, nor be long enough if other verdicts
    follow. An `open` cube is split on a point, or without one asks for more time. A box is
    `conceded` if so many near-games have it that growing it is cheaper than deciding it.
    """

    cube: Cube
    status: Literal["refuted", "game", "open", "conceded"]
    model: str = MODEL
    game: Game | None = None
    split: Dot | None = None


def decide(board: Board, at_least: int, cube: Cube, budget: Budget, seed: int) -> list[Verdict]:
    """Uses one thread. With `at_least` 0 the question is whether any game has this box.

    If time runs out, the verdicts divide the cube into the parts that are done and the rest.
    """
    from ..branching.tree import Tree

    if not at_least and not cube and (game := _by_playouts(board, seed)):
        return [Verdict(cube, "game", "playouts/1", game)]
    tree = Tree(board, "game", at_least, cube)
    seen: list[Verdict] = []
    with suppress(Stopped):
        if at_least and not cube:
            with budget.trial(_QUICK) as part:
                return [_verdict(board, tree, cube, part)]
            if game := _by_annealing(board, budget, seed):
                seen.append(Verdict(cube, "game", "search/1", game))
                if game.score >= at_least:
                    return seen
        while at_least or tree.knots < _MOST_KNOTS:
            with budget.trial(_LOOK) as part:
                return [*seen, _verdict(board, tree, cube, part)]
        return [Verdict(cube, "conceded")]
    return [*seen, *_progress(tree, cube)]


def _verdict(board: Board, tree: Tree, cube: Cube, budget: Budget) -> Verdict:
    if (solution := tree.next_solution(budget)) is None:
        return Verdict(cube, "refuted")
    moves = in_playing_order(board.variant, board.start, solution.lines)
    return Verdict(cube, "game", game=Game.of(moves))


def _progress(tree: Tree, cube: Cube) -> Iterator[Verdict]:
    """Split along the path of the search, as far as it has finished branches beside it."""
    choices = list(tree.choices())
    while len(choices) > 1 and not choices[-1][2]:
        choices.pop()
    if not choices:
        yield Verdict(cube, "open")
    for point, has_dot, other_is_done in choices:
        yield Verdict(cube, "open", split=point)
        if other_is_done:
            yield Verdict((*cube, (point, not has_dot)), "refuted")
        cube = (*cube, (point, has_dot))


def _by_playouts(board: Board, seed: int) -> Game | None:
    positions = islice(playouts(board, Random(seed)), _PLAYOUTS)
    games = [position.moves for position in positions if not board.sides_missed(position.dots)]
    return Game.of(max(games, key=len)) if games else None


def _by_annealing(board: Board, budget: Budget, seed: int) -> Game | None:
    from ..search.contest import Contests, brief_budget

    games = []

    def improved(moves: list[Move]) -> bool:
        games.append(moves)
        return True

    with budget.trial(budget.seconds_left / 4) as part:
        Contests(board, improved, part, seed=seed).run(brief_budget(board))
    return Game.of(games[-1]) if games else None
