from random import Random

import pytest
from morpion.oracle import VARIANTS, own_board, random_game, records, start_of

from cpsolve.errors import CheckError
from cpsolve.models.morpion.check import check, replay
from cpsolve.models.morpion.instance import Morpion
from cpsolve.models.morpion.play.game import Game, Move
from cpsolve.models.morpion.play.geometry import Dot


def game(*moves):
    return Game.of([Move(*(Dot(*point) for point in move)) for move in moves])


LEFT_ARM = ((4, 3), (0, 3), (4, 3))
END_TO_END = ((5, 3), (4, 3), (8, 3))
OVERLAPPING = ((5, 3), (1, 3), (5, 3))
ABOVE = ((3, -1), (3, -1), (3, 3))
OPPOSITE_ARM = ((5, 6), (9, 6), (5, 6))


@pytest.mark.parametrize(
    ("moves", "words"),
    [
        ([((4, 3), (0, 3), (4, 4))], "move 1 .* not horizontal, vertical or diagonal"),
        ([((4, 3), (1, 3), (4, 3))], "move 1 .* must pass 5 dots, not 4"),
        ([((4, 3), (4, 3), (4, 3))], "must pass 5 dots, not 1"),
        ([((4, 3), (0, 3), (10**15, 3))], "wrong length"),
        ([((3, 3), (0, 3), (4, 3))], r"there is one at \(3,3\) already"),
        ([LEFT_ARM, LEFT_ARM], r"move 2 .* there is one at \(4,3\) already"),
        ([((4, 4), (0, 3), (4, 3))], "does not pass through its new dot"),
        ([END_TO_END], r"no dot yet at \(4,3\)"),
        ([LEFT_ARM, END_TO_END], r"move 2 .* touches .* move 1 at \(4,3\).* only 5T \(touching\)"),
        ([LEFT_ARM, OVERLAPPING], r"move 2 .* overlaps .* move 1 from \(1,3\) to \(4,3\)"),
        ([LEFT_ARM, ABOVE], "move 2 .* leaves the box.* top margin is 0"),
    ],
)
def test_each_rule_bites(moves, words):
    with pytest.raises(CheckError, match=words):
        check(Morpion("5D", (0, 1, 1, 1)), game(*moves))


def test_touching_lines_may_meet_but_not_overlap():
    instance = Morpion("5T", (0, 0, 0, 0))
    check(instance, game(LEFT_ARM, END_TO_END))
    with pytest.raises(CheckError, match="never overlap"):
        check(instance, game(LEFT_ARM, OVERLAPPING))


def test_the_score_is_the_number_of_moves():
    with pytest.raises(CheckError, match="the score is 2"):
        check(Morpion("5D", (0, 0, 0, 0)), Game(2, game(LEFT_ARM).moves))


def test_a_tight_box_must_be_reached():
    check(Morpion("5D", (1, 0, 0, 0), tight=True), game(ABOVE))
    with pytest.raises(CheckError, match=r"margins are 1,0,0,0.* exactly 1,1,0,0"):
        check(Morpion("5D", (1, 1, 0, 0), tight=True), game(ABOVE))


def test_a_symmetric_game_holds_each_opposite_line():
    instance = Morpion("5D", (0, 0, 0, 0), symmetric=True)
    check(instance, game(LEFT_ARM, OPPOSITE_ARM))
    with pytest.raises(CheckError, match=r"move 1 .* symmetry.* \(5,6\)–\(9,6\)"):
        check(instance, game(LEFT_ARM))


@pytest.mark.parametrize("name", VARIANTS)
def test_the_checker_and_the_move_generator_allow_the_same_moves(name):
    random = Random(3)
    for _ in range(3):
        position = start_of(name)
        variant, start = position.variant, set(position.dots)
        for move in random_game(name, random)[:25]:
            position.play(move.line)
        accepted = {}
        for line in {n for dot in position.dots for n in variant.lines_through(dot)}:
            if len(empty := set(line.dots) - position.dots) in (1, 2):
                try:
                    replay(variant, start, [*position.moves, Move(min(empty), *line)])
                except CheckError:
                    continue
                accepted[line] = min(empty)
        assert accepted == position.legal


def test_the_records_are_legal_and_touching_ones_are_not_disjoint(corpus):
    for name, score, moves in records(corpus):
        margins = own_board(name, moves).margins
        check(Morpion(name, margins, tight=True), Game(score, tuple(moves)))
        if name.endswith("T"):
            with pytest.raises(CheckError, match="touches"):
                check(Morpion(name[0] + "D", margins), Game.of(moves))
