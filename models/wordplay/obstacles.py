"""Plain reasons why no phrase exists. Each is a proof."""

from collections.abc import Iterator

from cpsolve.errors import brief

from .instance import LONGEST_REPEAT, Writing
from .positions import Choices, position
from .text import read


def obstacles(writing: Writing, choices: Choices) -> Iterator[str]:
    opening = read(writing.text).words
    for at, words in enumerate(choices):
        if not words:
            subject = f"'{brief(opening[at])}' cannot" if at < len(opening) else "No word can"
            needs = str(position(writing, at, at))
            yield f"{subject} fill position {at + 1}{needs and ', which must have '}{needs}."
    if all(choices):
        yield from _too_many_vowels(writing, opening)
        yield from _too_few_positions(writing, choices)
        yield from _too_few_words(writing, choices, opening)


def _too_many_vowels(writing: Writing, opening: list[str]) -> Iterator[str]:
    given = "".join([*opening, *writing.required])
    vowels = [vowel for vowel in writing.vowels if vowel in given]
    if writing.vowel == "any" and len(vowels) > 1:
        yield f"The given words already have more than one vowel: {', '.join(vowels)}."


def _too_few_positions(writing: Writing, choices: Choices) -> Iterator[str]:
    fronts = [words[: len(writing.required)] for words in choices]  # Required words come first.
    fits = {
        word: frozenset(at for at, front in enumerate(fronts, 1) if word in front)
        for word in writing.required
    }
    for places in dict.fromkeys(fits.values()):
        words = [f"'{brief(word)}'" for word, others in fits.items() if others <= places]
        if not places:
            yield f"No position can take the required {', '.join(words)}."
        elif len(words) > len(places) and all(fits.values()):
            listed = f"position{'s' * (len(places) > 1)} {', '.join(map(str, sorted(places)))}"
            yield f"The required {', '.join(words)} fit only {listed}."


def _too_few_words(writing: Writing, choices: Choices, opening: list[str]) -> Iterator[str]:
    scarce = {
        at: frozenset(words)
        for at, words in enumerate(choices, 1)
        if at > len(opening) and len(words) < len(choices)
    }
    for words in dict.fromkeys(scarce.values()):
        places = [at for at, others in scarce.items() if others <= words]
        unused = len(words - set(opening))
        if len(places) > unused and not any(map(writing.may_repeat, words)):
            hint = " Short words may, with --repeat." * (min(map(len, words)) <= LONGEST_REPEAT)
            yield (
                f"No word is left for position {places[unused]}: it can take only "
                f"{brief(', '.join(sorted(words)))}, which earlier positions need, "
                f"and no word may come twice.{hint}"
            )
