"""A phrase in CP-SAT: one word at each position, from those that fit it (see `positions`)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ortools.sat.python.cp_model import CpModel, IntVar

from cpsolve.cpsat import Values, weighted_sum
from cpsolve.errors import InputError

from .glyphs import word_image
from .instance import Writing
from .positions import Choices
from .text import read

if TYPE_CHECKING:
    from .lattice import Link, Node

MAX_LITERALS = 300_000


@dataclass(frozen=True)
class Composition:
    model: CpModel
    holds: list[dict[str, IntVar]]  # For each position and word, whether it stands there.

    @property
    def variables(self) -> list[IntVar]:
        return [literal for position in self.holds for literal in position.values()]

    def words(self, values: Values) -> tuple[str, ...]:
        words = (word for position in self.holds for word in position)
        return tuple(word for word, held in zip(words, values, strict=True) if held)


def require_small_enough(choices: Choices) -> None:
    if (size := sum(map(len, choices))) > MAX_LITERALS:
        raise InputError(
            f"the whole model would have {size:,} choices of a word at a position, and the limit "
            f"is {MAX_LITERALS:,}; give a shorter word list, or fewer words"
        )


def build(writing: Writing, choices: Choices) -> Composition:
    require_small_enough(choices)
    model = CpModel()
    holds = [
        {word: model.new_bool_var(f"word {at} is {word}") for word in words}
        for at, words in enumerate(choices, 1)
    ]
    phrase = Composition(model, holds)
    each_position_holds_one_word(phrase)
    required_words_appear(phrase, writing)
    no_word_repeats(phrase, writing)
    if writing.vowel == "any":
        words_share_one_vowel(phrase, writing)
    if writing.symmetry is not None:
        it_reads_as_its_own_image(phrase, writing)
    return phrase


def each_position_holds_one_word(phrase: Composition) -> None:
    for position in phrase.holds:
        phrase.model.add_exactly_one(position.values())


def required_words_appear(phrase: Composition, writing: Writing) -> None:
    for word in writing.required:
        phrase.model.add_bool_or([position[word] for position in phrase.holds if word in position])


def no_word_repeats(phrase: Composition, writing: Writing) -> None:
    """The user's own opening may repeat itself, and so counts each of its words once."""
    opening = read(writing.text).words
    uses = defaultdict(list)
    for at, position in enumerate(phrase.holds):
        for word, literal in position.items():
            if at >= len(opening) or word not in opening[:at]:
                uses[word].append(literal)
    for word, literals in uses.items():
        if len(literals) > 1 and not writing.may_repeat(word):
            phrase.model.add_at_most_one(literals)


def words_share_one_vowel(phrase: Composition, writing: Writing) -> None:
    used = {vowel: phrase.model.new_bool_var(f"the vowel is {vowel}") for vowel in writing.vowels}
    phrase.model.add_exactly_one(used.values())
    for position in phrase.holds:
        for vowel, is_used in used.items():
            having = [literal for word, literal in position.items() if vowel in word]
            phrase.model.add_at_most_one([*having, ~is_used])


def it_reads_as_its_own_image(phrase: Composition, writing: Writing) -> None:
    (symmetry,) = writing.symmetries
    opposites = phrase.holds if symmetry == "flip" else phrase.holds[::-1]
    for position, opposite in zip(phrase.holds, opposites, strict=True):
        for word, literal in position.items():
            phrase.model.add_bool_or([~literal, opposite.get(word_image(word, symmetry), False)])


def it_is_none_of(phrase: Composition, others: Sequence[Sequence[str]]) -> None:
    for words in others:
        held = [position.get(word) for position, word in zip(phrase.holds, words, strict=True)]
        phrase.model.add_bool_or([True if literal is None else ~literal for literal in held])


def it_reads_as_well_as_it_can(
    phrase: Composition, links: Sequence[Sequence[Link]]
) -> list[dict[Node, IntVar]]:
    """The words lie on one chain of links, of the greatest weight. Returns the nodes' literals.

    `links` holds those that arrive at each position; a node is a word in a role of the grammar.
    """
    model = phrase.model
    taken = [{link: model.new_bool_var("") for link in arriving} for arriving in links]
    visited = []
    for position, arriving in zip(phrase.holds, taken, strict=True):
        nodes = _sums(model, [(link.to, literal) for link, literal in arriving.items()])
        for word, literal in position.items():
            model.add(literal == sum(nodes[node] for node in nodes if node.word == word))
        visited.append(nodes)
    for nodes, leaving in zip(visited, taken[1:], strict=False):
        onward = defaultdict(list)
        for link, literal in leaving.items():
            onward[link.start].append(literal)
        for node, literal in nodes.items():
            model.add_exactly_one([*onward[node], ~literal])
    model.maximize(
        weighted_sum((link.weight, literal) for each in taken for link, literal in each.items())
    )
    return visited


def _sums(model: CpModel, arrivals: list[tuple[Node, IntVar]]) -> dict[Node, IntVar]:
    literals = defaultdict(list)
    for node, literal in arrivals:
        literals[node].append(literal)
    nodes = {node: model.new_bool_var("") for node in literals}
    for node, visited in nodes.items():
        model.add_exactly_one([*literals[node], ~visited])
    return nodes
