"""Reading a text against each form: what it achieves, and where it breaks the form."""

from collections.abc import Iterator
from itertools import islice, takewhile
from operator import eq, itemgetter
from string import ascii_lowercase
from typing import Any, NamedTuple

from cpsolve.wording import plural

from . import digits
from .instance import Writing
from .text import Text

MAX_VIOLATIONS = 20  # Of each form. The rest are only counted.


class Violation(NamedTuple):
    """The number of the word at fault, or one past the last; and the rest of a sentence on it."""

    word: int
    cause: str


class Reading(NamedTuple):
    details: dict[str, Any]
    violations: list[Violation]
    unlisted: int = 0


def reading_of(writing: Writing, text: Text, *, finished: bool = True) -> Reading:
    """A text that is not `finished` may stop short of the end of its acrostic."""
    readings = []
    if writing.digits is not None:
        readings.append(_pilish(writing.digits, text))
    if writing.spells is not None:
        readings.append(_acrostic(writing, text, finished))
    if writing.without is not None:
        missing = "".join(letter for letter in ascii_lowercase if letter not in text.alphabet)
        wish = "which must be left out"
        readings.append(_avoiding(set(writing.left_out), text, wish, missing=missing))
    if writing.vowel is not None:
        readings.append(_univocalic(writing, text))
    details = {key: value for each in readings for key, value in each.details.items()}
    return Reading(
        {"words": len(text.words), **details},
        sorted(violation for each in readings for violation in each.violations),
        sum(each.unlisted for each in readings),
    )


def digits_of(word: str) -> str:
    """Ten letters stand for 0, and more for two digits."""
    return "0" if len(word) == 10 else str(len(word))


def _agreement(one: str, other: str) -> int:
    """For how many characters the two are the same."""
    return sum(takewhile(bool, map(eq, one, other)))


def _pilish(number: str, text: Text) -> Reading:
    spelled = "".join(map(digits_of, text.words))
    # Most wrong texts go wrong early, and are spared the computing of a novel's worth of digits.
    for reach in (1000, len(spelled)):
        wanted = digits.first(min(reach, len(spelled)) + 1, number)
        if not spelled.startswith(wanted[:-1]) or len(wanted) > len(spelled):
            break
    if wanted.startswith(spelled):
        return Reading({"digits": len(spelled)}, [])
    agreed, matched, at = _agreement(wanted, spelled), 0, 0
    while matched + len(own := digits_of(text.words[at])) <= agreed:
        matched, at = matched + len(own), at + 1
    has = f"has {plural(len(text.words[at]), 'letter')}"
    if matched == len(wanted):
        cause = f"comes after the last of the {plural(matched, 'digit')}"
    else:
        needs = plural(int(wanted[matched]) or 10, "letter")
        cause = f"{has}, but digit {matched + 1:,} is {wanted[matched]} and needs {needs}"
    return Reading({"digits": matched}, [Violation(at, cause)])


def _acrostic(writing: Writing, text: Text, finished: bool) -> Reading:
    """Unless told which, it takes words or lines as the units, whichever fit better."""
    by = writing.by if writing.task == "check" else "words"
    wanted = writing.initials
    readings = []
    for unit in ("words", "lines") if by == "auto" else (by,):
        starts = text.line_starts() if unit == "lines" else range(len(text.words))
        spelled = "".join(text.words[at][0] for at in starts[: len(wanted) + 1])
        matched = _agreement(wanted, spelled)
        needs = f"letter {matched + 1} of the acrostic is {wanted[matched : matched + 1].upper()}"
        if matched == len(spelled):
            ends = Violation(len(text.words), f"the text ends, but {needs}")
            violations = [ends] if finished and matched < len(wanted) else []
        elif matched == len(wanted):
            violations = [Violation(starts[matched], "comes after the acrostic's last letter")]
        else:
            cause = f"starts with {spelled[matched].upper()}, but {needs}"
            violations = [Violation(starts[matched], cause)]
        surplus = abs(len(starts) - len(wanted))
        fit = not violations, surplus == 0, matched, -surplus
        readings.append((fit, Reading({"initials": matched, "by": unit}, violations)))
    return max(readings, key=itemgetter(0))[1]


def _univocalic(writing: Writing, text: Text) -> Reading:
    """Unless it is named, the vowel is the commonest, so that the strays are the ones shown."""
    present = [vowel for vowel in writing.vowels if vowel in text.alphabet]
    vowel: str | None = writing.vowel
    if vowel == "any":
        vowel = max(present, key="".join(text.words).count, default=None)
    return _avoiding(set(present) - {vowel}, text, f"but the one vowel is {vowel}", vowel=vowel)


def _avoiding(letters: set[str], text: Text, wish: str, **details: object) -> Reading:
    if letters.isdisjoint(text.alphabet):
        return Reading(details, [])
    faulty: Iterator[int] = (at for at, w in enumerate(text.words) if not letters.isdisjoint(w))
    violations = [
        Violation(at, f"has {', '.join(sorted(letters & set(text.words[at])))}, {wish}")
        for at in islice(faulty, MAX_VIOLATIONS)
    ]
    return Reading(details, violations, sum(1 for _ in faulty))
