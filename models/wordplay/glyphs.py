"""What each letter of a plain sans-serif face becomes when it is turned or mirrored."""

from typing import Literal, get_args

Symmetry = Literal["turn", "mirror", "flip"]

SYMMETRIES: tuple[Symmetry, ...] = get_args(Symmetry)
NAMES = {"turn": "a half turn", "mirror": "a left-right mirror", "flip": "a top-bottom mirror"}


def _paired(unchanged: str, swapped: str) -> dict[str, str]:
    images = {glyph: glyph for glyph in f"{unchanged} "}
    for pair in swapped.split():
        images |= {pair[0]: pair[1], pair[1]: pair[0]}
    return images


IMAGES: dict[Symmetry, dict[str, str]] = {
    "turn": _paired("HINOSXZlosxz", "MW bq dp mw nu"),
    "mirror": _paired("AHIMOTUVWXYilouvwx", "bd pq"),
    "flip": _paired("BCDEHIKOXclox", "MW bp dq"),
}


def image_of(written: str, symmetry: Symmetry) -> str | None:
    """How the text then reads from left to right; None if one of its glyphs becomes no letter."""
    images = IMAGES[symmetry]
    if not images.keys() >= set(written):
        return None
    return "".join(images[glyph] for glyph in (written if symmetry == "flip" else written[::-1]))


def word_image(letters: str, symmetry: Symmetry) -> str:
    """The letters that a word shows when it is written in capitals; empty if it has no image."""
    return (image_of(letters.upper(), symmetry) or "").lower() if letters.isascii() else ""
