"""The one tokeniser: from text as people paste it to words, and from a word back to its place.

Apostrophes, accents and invisible characters are dropped, and every other non-letter separates
words. A word's *letters* are what is left of it, in lower case.
"""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property, lru_cache
from html.entities import html5
from typing import NamedTuple

_APOSTROPHES = "'’‘‛ʼʻ´`′＇"
_WITHOUT_STROKES = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "ς": "σ"}
)
# Pages escape twice, and mail programs wrap a line anywhere, even inside an entity.
_ENTITY = re.compile(
    r"&(?:amp;)?([#\w]{0,32}+(?:[ \t\r]{0,40}\n[ \t]{0,40}[#\w]{0,32}+)?);|&(#[0-9]{2,7}+)",
    re.ASCII,
)
_NUMBERED = re.compile("#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}")
_WORD_IN_MASK = re.compile("a[a_]*")


class Place(NamedTuple):
    """Where a word stands. `column` counts from 1 in `excerpt`, its line with entities decoded."""

    line: int
    column: int
    word: str
    excerpt: str


class Text:
    """`words` holds the letters of each word; `shown` is the text with its entities decoded."""

    def __init__(self, pasted: str) -> None:
        self._joins: list[int] = []  # Where in `shown` an entity swallowed a line end.
        self.shown = self._decoded(pasted)
        self._folds = {ord(each): _folded(each) for each in set(self.shown)}
        self._letters = self.shown.translate(self._folds)
        self.words = self._letters.split()

    @cached_property
    def alphabet(self) -> set[str]:
        return set("".join(self._folds.values())) - {" ", "\n"}

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Where each word lies in `shown`."""
        mask = {code: fold[:1].isalpha() * "a" or fold or "_" for code, fold in self._folds.items()}
        return [found.span() for found in _WORD_IN_MASK.finditer(self.shown.translate(mask))]

    @cached_property
    def ends_a_sentence(self) -> bool:
        return bool(self.words) and not set(".!?…").isdisjoint(self.shown[self.spans[-1][1] :])

    def written(self) -> list[str]:
        """Each word with its capitals, accents and inner apostrophes."""
        return [self.shown[start:end].rstrip(_APOSTROPHES) for start, end in self.spans]

    def line_starts(self) -> list[int]:
        """The numbers of the words that come first in their lines."""
        starts, seen = [], 0
        for line in self._letters.split("\n"):
            if count := len(line.split()):
                starts.append(seen)
                seen += count
        return starts

    def place(self, word: int) -> Place:
        """The place of the word with this number; for one past the last, the end of the last."""
        start, end = self.spans[word] if word < len(self.words) else [self.spans[-1][1]] * 2
        begins = self.shown.rfind("\n", 0, start) + 1
        ends = self.shown.find("\n", start)
        line = 1 + self.shown.count("\n", 0, start) + bisect_right(self._joins, start)
        excerpt = self.shown[begins : ends if ends >= 0 else None].rstrip("\r")
        return Place(line, start - begins + 1, self.shown[start:end].rstrip(_APOSTROPHES), excerpt)

    def _decoded(self, pasted: str) -> str:
        shrunk = 0

        def decode(entity: re.Match[str]) -> str:
            nonlocal shrunk
            meaning = _meaning(entity[2] or entity[1]) or entity[0].replace("&amp;", "&")
            shrunk += len(entity[0]) - len(meaning)
            if "\n" in entity[0] and "\n" not in meaning:
                self._joins.append(entity.end() - shrunk)
            return meaning

        return _ENTITY.sub(decode, pasted)


@lru_cache(maxsize=8)
def read(pasted: str) -> Text:
    return Text(pasted)


def letters_of(pasted: str) -> str:
    return "".join(Text(pasted).words)


def capitalised(word: str) -> str:
    """With a capital first, unless that would be other letters, as SS is for ß."""
    capital = word[0].upper()
    return capital + word[1:] if letters_of(capital) == letters_of(word[0]) else word


def spellings_in(entries: Iterable[str]) -> dict[str, str]:
    """The different words of a list: for the letters of each, its first spelling.

    A plain spelling goes before any other, since dictionaries list "swim's" ahead of "swims".
    """
    text = Text("\n".join(entries))
    spellings: dict[str, str] = {}
    for letters, written in zip(text.words, text.written(), strict=True):
        first = spellings.setdefault(letters, written)
        if written.lower() == letters != first.lower():
            spellings[letters] = written
    return spellings


@lru_cache(maxsize=1024)
def _meaning(broken_name: str) -> str | None:
    name = "".join(broken_name.split())
    for spelling in (name, name.lower()):  # The whole text may have been put in capitals.
        if _NUMBERED.fullmatch(spelling) or f"{spelling};" in html5:
            return html.unescape(f"&{spelling};").replace("\n", " ") or " "
    return None


def _folded(character: str) -> str:
    """The letters that a character adds to a word, or the white space that it stands for."""
    if character in _APOSTROPHES or unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf"):
        return ""
    if not character.isalpha():
        return "\n" if character == "\n" else " "
    parts = unicodedata.normalize("NFKD", character).lower()
    bare = unicodedata.normalize("NFC", "".join(filter(str.isalpha, parts)))
    return bare.translate(_WITHOUT_STROKES)
