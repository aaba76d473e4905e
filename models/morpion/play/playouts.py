"""Random games: a first lower bound that costs no solver and no compilation."""

from collections.abc import Container, Iterator
from random import Random

from .board import Board
from .geometry import Line
from .position import Position, turns


def play_out(board: Board, position: Position, random: Random) -> Position:
    """Play at random until no turn is left, and return the same position."""
    while choices := turns(board, position):
        for line in random.choice(choices):
            position.play(line)
    return position


def play_among(board: Board, lines: Container[Line], random: Random) -> Position:
    """A game that draws only these lines: all of them, if they are a game."""
    return play_out(board, Position(board.variant, board.start, lines), random)


def playouts(board: Board, random: Random) -> Iterator[Position]:
    """Finished games without end. Each keeps a random opening of the best one so far.

    They stay in the box and keep its symmetry, but may miss a side of a tight box.
    """

    def merit(position: Position) -> tuple[int, int]:
        return -board.sides_missed(position.dots), len(position.moves)

    best = opening = Position(board.variant, board.start, board.lines)
    while True:
        position = opening.copy()
        lines = [move.line for move in best.moves]
        kept = set(lines[: random.randint(0, len(lines))])
        if board.symmetric:
            kept |= {board.opposite_line(line) for line in kept}
        for line in filter(kept.__contains__, lines):
            position.play(line)
        play_out(board, position, random)
        best = max(position, best, key=merit)
        yield position
