"""A phrase as text for a terminal."""

import textwrap

from cpsolve.errors import brief, printable

from .glyphs import NAMES
from .instance import Phrase, Writing
from .text import read

_SHOWN_CHARACTERS = 400


def text(writing: Writing, phrase: Phrase) -> str:
    if phrase.symmetry is not None:
        reads = "the same" if phrase.image == phrase.text else brief(phrase.image or "", 200)
        return f"{brief(phrase.text, 200)} reads {reads} under {NAMES[phrase.symmetry]}"
    if writing.task != "check":
        return printable(phrase.text)
    start = " ".join(read(phrase.text).shown[: 2 * _SHOWN_CHARACTERS].split())
    return textwrap.fill(printable(brief(start, _SHOWN_CHARACTERS)), 100)
