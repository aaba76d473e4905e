from itertools import islice
from random import Random

import pytest
from morpion.oracle import VARIANTS, random_game, records, start_of

from cpsolve.models.morpion.check import check, replay
from cpsolve.models.morpion.instance import Morpion
from cpsolve.models.morpion.play.game import Game
from cpsolve.models.morpion.play.geometry import Dot, Line, Variant, cross
from cpsolve.models.morpion.play.playouts import playouts
from cpsolve.models.morpion.play.position import in_playing_order


@pytest.mark.parametrize(
    ("length", "drawing"),
    [
        (4, "..###../..#.#../###.###/#.....#/###.###/..#.#../..###.."),
        (
            5,
            "...####.../...#..#.../...#..#.../####..####/#........#/"
            "#........#/####..####/...#..#.../...#..#.../...####...",
        ),
    ],
)
def test_the_cross(length, drawing):
    rows = enumerate(drawing.split("/"))
    assert cross(length) == {(x, y) for y, row in rows for x, c in enumerate(row) if c == "#"}


def up_to_symmetry(position):
    far = 3 * (position.variant.length - 2)
    ends = [move.line for move in position.moves]
    images = []
    for _ in range(4):
        ends = [[(far - y, x) for x, y in line] for line in ends]
        images += [ends, [[(y, x) for x, y in line] for line in ends]]
    return min(tuple(sorted(tuple(sorted(line)) for line in image)) for image in images)


@pytest.mark.parametrize(
    ("name", "counts"),
    [("5D", [4, 55, 404]), ("5T", [4, 56, 428]), ("4D", [5, 106, 1174]), ("4T", [5, 107, 1212])],
)
def test_position_counts_are_those_of_oeis_a204107_to_a204110(name, counts):
    level = [start_of(name)]
    for count in counts:
        following = {}
        for position in level:
            for line in position.legal:
                after = position.copy()
                after.play(line)
                following[up_to_symmetry(after)] = after
        level = following.values()
        assert len(level) == count


def assert_order_is_recovered(name, moves, random):
    variant = Variant.named(name)
    lines = random.sample([move.line for move in moves], len(moves))
    ordered = in_playing_order(variant, cross(variant.length), lines)
    replay(variant, cross(variant.length), ordered)
    assert set(ordered) == set(moves)


@pytest.mark.parametrize("name", VARIANTS)
def test_the_order_of_shuffled_lines_is_recovered(name):
    random = Random(1)
    for _ in range(10):
        assert_order_is_recovered(name, random_game(name, random), random)


def test_the_order_of_each_record_is_recovered(corpus):
    for name, _, moves in records(corpus):
        assert_order_is_recovered(name, moves, Random(1))


def test_a_line_that_never_lacks_just_one_dot_is_left_out():
    playable, adrift = Line(Dot(3, 0), Dot(7, 0)), Line(Dot(2, 4), Dot(6, 4))
    ordered = in_playing_order(Variant.named("5D"), cross(5), [adrift, playable])
    assert [(move.dot, move.line) for move in ordered] == [((7, 0), playable)]


@pytest.mark.parametrize("symmetric", [False, True])
@pytest.mark.parametrize("name", VARIANTS)
def test_playouts_keep_the_box_and_its_symmetry(name, symmetric):
    instance = Morpion(name, (1, 0, 1, 0), symmetric=symmetric)
    for position in islice(playouts(instance.board(), Random(0)), 10):
        assert position.moves
        check(instance, Game.of(position.moves))
