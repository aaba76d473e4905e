"""The CP-SAT model of an alphametic: the definition of what its solutions are."""

from collections.abc import Callable
from dataclasses import dataclass

from ortools.sat.python import cp_model

from cpsolve import cpsat
from cpsolve.budget import Budget

from ..instance import Alphametic
from ..syntax import Assignment, Predicate
from .arithmetic import Arithmetic
from .integers import Integer, Integers

# The model is small and all search, so the solver's preparations cost more than they save.
PARAMETERS = {
    "cp_model_presolve": False,
    "linearization_level": 0,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
}

Digits = dict[str, cp_model.IntVar]


@dataclass(frozen=True)
class Model:
    integers: Integers
    digits: Digits
    untested_primes: list[Integer]


def build(puzzle: Alphametic, budget: Budget) -> Model:
    model = cp_model.CpModel()
    integers = Integers(model, puzzle.base, budget)
    unknowns = each_unknown_is_a_digit(integers, puzzle)
    digits = {symbol: integers.variables[min(value.weights)] for symbol, value in unknowns.items()}
    arithmetic = Arithmetic(integers, unknowns, puzzle.base)

    letters_differ(model, puzzle, digits)
    words_do_not_start_with_zero(model, puzzle, digits)
    given_digits_are_kept(model, puzzle, digits)
    every_statement_holds(arithmetic, puzzle)
    branch_on_the_puzzle_first(model, digits, integers)
    return Model(integers, digits, arithmetic.untested_primes)


def each_unknown_is_a_digit(integers: Integers, puzzle: Alphametic) -> dict[str, Integer]:
    names = {letter: letter for letter in puzzle.parsed.letters}
    names |= {blank: f"?{number}" for number, blank in enumerate(puzzle.parsed.blanks, 1)}
    return {symbol: integers.variable(0, puzzle.base - 1, name) for symbol, name in names.items()}


def letters_differ(model: cp_model.CpModel, puzzle: Alphametic, digits: Digits) -> None:
    model.add_all_different([digits[letter] for letter in puzzle.parsed.letters])


def words_do_not_start_with_zero(
    model: cp_model.CpModel, puzzle: Alphametic, digits: Digits
) -> None:
    for symbol in sorted(puzzle.nonzero):
        model.add(digits[symbol] >= 1)


def given_digits_are_kept(model: cp_model.CpModel, puzzle: Alphametic, digits: Digits) -> None:
    for letter, digit in puzzle.parsed.given.items():
        model.add(digits[letter] == digit)


def every_statement_holds(arithmetic: Arithmetic, puzzle: Alphametic) -> None:
    for statement in puzzle.parsed.statements:
        rule = statement.rule
        if isinstance(rule, Predicate):
            arithmetic.require_property(rule.name, arithmetic.value(rule.argument))
            continue
        sides = [arithmetic.value(side) for side in rule.sides]
        for left, relation, right in zip(sides, rule.relations, sides[1:], strict=False):
            arithmetic.require(left, relation, right)


def branch_on_the_puzzle_first(model: cp_model.CpModel, digits: Digits, integers: Integers) -> None:
    """Not a rule. Once the letters are set, a quotient or a root is found by halving."""
    for variables, choice in (
        (list(digits.values()), cp_model.SELECT_MIN_VALUE),
        (integers.helper_digits, cp_model.SELECT_LOWER_HALF),
    ):
        if variables:
            model.add_decision_strategy(variables, cp_model.CHOOSE_FIRST, choice)


def enumerate_assignments(
    puzzle: Alphametic, visit: Callable[[Assignment], bool], budget: Budget, seed: int = 0
) -> bool:
    """Give `visit` each solution while it returns True. Returns whether there are no more."""
    model = build(puzzle, budget)
    indices = [digit.index for digit in model.digits.values()]
    indices += [index for number in model.untested_primes for index in number.weights]

    def visit_values(values: cpsat.Values) -> bool:
        value_at = dict(zip(indices, values, strict=True))
        if not all(_is_prime(number, value_at) for number in model.untested_primes):
            return True
        return visit(dict(zip(model.digits, values, strict=False)))

    variables = [model.integers.variables[index] for index in indices]
    # Left to itself the solver guesses at the digits of a long quotient, and may never finish.
    order = cp_model.FIXED_SEARCH if model.integers.helper_digits else cp_model.AUTOMATIC_SEARCH
    return cpsat.enumerate_solutions(
        model.integers.model,
        variables,
        visit_values,
        budget,
        seed=seed,
        search_branching=order,
        **PARAMETERS,
    )


def _is_prime(number: Integer, value_at: dict[int, int]) -> bool:
    import sympy

    value = number.constant + sum(w * value_at[index] for index, w in number.weights.items())
    return bool(sympy.isprime(value))
