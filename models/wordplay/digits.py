"""The digits that a mnemonic stands for: those of pi or e, or the user's own.

The series are summed by binary splitting in `decimal`, whose long products take almost linear
time. mpmath, to which a test holds them equal, takes quadratic time over a novel's worth.
"""

import decimal
import math
import re
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache

from cpsolve.errors import InputError, brief

CONSTANTS = {"pi": "pi", "π": "pi", "e": "e"}

_GUARD_DIGITS = 30
_NUMBER = re.compile(r"[0-9\s.,()+/-]*")

# Term k of a series is a(k) p(1)…p(k) / q(1)…q(k); this gives p, q and a for k.
Term = Callable[[int], tuple[int, int, int]]


def constant_named(digits: str) -> str | None:
    return CONSTANTS.get(digits.strip().lower())


def given(digits: str) -> str:
    """The digits of a number as it is usually written, such as 2.718 or (020) 555-0100."""
    bare = re.sub("[^0-9]", "", digits)
    if not bare or not _NUMBER.fullmatch(digits):
        raise InputError(f"give pi, e or a number, not '{brief(digits)}'", key="digits")
    return bare


def first(count: int, digits: str) -> str:
    """The first `count` of these digits, or all of them if there are fewer."""
    constant = constant_named(digits)
    # Rounding up lets nearby counts share one expansion.
    return (_expansion(constant, -(-count // 256) * 256) if constant else given(digits))[:count]


@lru_cache(maxsize=8)
def _expansion(constant: str, count: int) -> str:
    precision = count + _GUARD_DIGITS
    with decimal.localcontext(prec=precision, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN):
        value = _pi(precision) if constant == "pi" else _e(precision)
    return str(value).replace(".", "")[:count]


def _pi(precision: int) -> Decimal:
    """The Chudnovskys' series, which gives over 14 digits a term."""

    def term(k: int) -> tuple[int, int, int]:
        p = -(6 * k - 5) * (2 * k - 1) * (6 * k - 1)
        return p, k**3 * 640320**3 // 24, 13591409 + 545140134 * k

    _, q, total = _split(term, 1, precision // 14 + 2)
    return 426880 * 10005 * _inverse_root(10005, precision) * q / (13591409 * q + total)


def _e(precision: int) -> Decimal:
    terms = 16
    while math.lgamma(terms) < precision * math.log(10):
        terms += terms // 16
    _, q, total = _split(lambda k: (1, k, 1), 1, terms)
    return 1 + total / q


def _split(term: Term, start: int, end: int) -> tuple[Decimal, Decimal, Decimal]:
    """The products of p and of q over these terms, and their sum times the latter."""
    if end - start <= 16:
        ps, qs, total = 1, 1, 0
        for p, q, a in map(term, range(start, end)):
            ps, qs, total = ps * p, qs * q, total * q + a * ps * p
        return Decimal(ps), Decimal(qs), Decimal(total)
    middle = (start + end) // 2
    (p1, q1, total1), (p2, q2, total2) = _split(term, start, middle), _split(term, middle, end)
    return p1 * p2, q1 * q2, total1 * q2 + p1 * total2


def _inverse_root(number: int, precision: int) -> Decimal:
    """Newton's method, doubling the precision; `Decimal.sqrt` works at the full one throughout."""
    with decimal.localcontext(prec=precision):
        if precision <= 40:
            return 1 / Decimal(number).sqrt()
        rough = _inverse_root(number, precision // 2 + 5)
        return rough + rough * (1 - number * rough * rough) / 2
