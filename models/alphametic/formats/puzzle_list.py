"""Plain text: one puzzle a line, or puzzles in columns, with comments and perhaps a title."""

import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise, takewhile

from cpsolve.errors import InputError, brief
from cpsolve.files import Source
from cpsolve.kind import Draft

from ..instance import MAX_CHARACTERS
from ..paper import reading
from ..parsing.layout import as_one_line, blocks
from ..parsing.lines import RELATION, RULE, SYMBOL, Line, bracket_of, lines_of, row_of

_ARITHMETIC = re.compile(r"[-+*/%^]")
_FORMULA = re.compile(rf"(?:{SYMBOL}|[-+*/%^=<>!;()_\s])*+")
_PROSE = re.compile(rf"{SYMBOL}[\s:,.]++{SYMBOL}")
_PREDICATE = re.compile(r"IS_[A-Z]+\(")
_LINES_SNIFFED = 50


def sniff(source: Source) -> bool:
    """A text file needs one line in three to look like a puzzle; any other file needs all."""
    if source.head.lstrip().startswith(("<", '{"')):
        return False
    lines = list(islice(lines_of(source.head.split("\n")), _LINES_SNIFFED))
    if _starts_underlined(lines):
        lines = lines[2:]
    if source.suffix in ("", ".txt"):
        found = list(blocks(lines))
        likely = sum(_looks_like_puzzle(block, strictly=False) for block in found)
        return likely > 0 and 3 * likely >= len(found)
    found = list(blocks(lines[1:] if lines and _is_heading(lines[0]) else lines))
    return bool(found) and all(_looks_like_puzzle(block, strictly=True) for block in found)


def read(source: Source) -> Iterator[Draft | InputError]:
    lines = lines_of(_clipped_lines(source.text))
    opening = list(islice(lines, _LINES_SNIFFED))
    for block in blocks(chain(_without_title(opening), lines)):
        try:
            fields = _fields(block)
        except InputError as error:
            yield error
        else:
            yield Draft(fields, source.name, block[0].number)


def typed(text: str) -> Draft | None:
    lines = list(lines_of(text[: MAX_CHARACTERS + 1].splitlines()))
    if not any(re.search(r"[-+*/%^=<>()|]|__", line.plain) for line in lines):
        return None
    name = text
    found = list(blocks(lines))
    if len(found) == 1 and reading.is_paper(found[0]):
        name = reading.title(found[0])
    elif len(found) == 1 and len(found[0]) > 1:
        name = _fields(found[0])["name"]
    return Draft({"kind": "alphametic", "name": _name(name), "puzzle": text})


def _fields(block: list[Line]) -> dict[str, str]:
    if reading.is_paper(block):
        name, text = reading.title(block), block[0].typed.rstrip()
        for above, line in pairwise(block):  # Blank lines stay, so that line numbers do.
            text += "\n" * (line.number - above.number) + line.typed.rstrip()
    else:
        text = as_one_line(block).typed.rstrip()
        name = text.partition("#")[0]
    return {"kind": "alphametic", "name": _name(name), "puzzle": text}


def _name(text: str) -> str:
    return brief(" ".join(text.split()), 200)


def _clipped_lines(text: str) -> Iterator[str]:
    """The lines, one at a time. One that is too long is cut to a length that is still refused."""
    for match in re.finditer("(?m)^.*", text):
        line = match[0]
        yield line if len(line) <= MAX_CHARACTERS else line[:MAX_CHARACTERS] + "…"


def _looks_like_puzzle(block: list[Line], strictly: bool) -> bool:
    if any(map(bracket_of, block[:3])):  # Or it is a numbered list, or a table.
        return len(block) > 2 and all(map(_is_working, block[:8]))
    if len(block) > 1:
        return len(block) > 3 or (len(block) == 3 and not RULE.fullmatch(block[1].plain))
    plain = block[0].plain
    compares, calculates = RELATION.search(plain), _ARITHMETIC.search(plain)
    if strictly:
        return bool(compares and calculates and _FORMULA.fullmatch(plain)) and "_" not in plain
    if _FORMULA.fullmatch(plain):
        return bool(compares or re.search("[+*^]", plain) or _PREDICATE.search(plain))
    return bool(compares and calculates) and not re.search(r'[{"<]|\d\.\d|--|://', plain)


def _is_working(line: Line) -> bool:
    return not re.search(rf"{SYMBOL}{{2}}\s++{SYMBOL}", line.plain)


def _is_heading(line: Line) -> bool:
    """Whether a first line is surely a title: neither a puzzle, even a bad one, nor a row."""
    if RELATION.search(line.plain.strip("= ")) or _PREDICATE.search(line.plain) or row_of(line):
        return False
    if bracket_of(line) and "?" in line.plain:
        return False
    bare = re.sub(r"(?<=\w)[-/](?=\w)", "", line.plain).strip("-*= ")
    return not _ARITHMETIC.search(bare) or _PROSE.search(bare) is not None


def _without_title(lines: list[Line]) -> list[Line]:
    """The lines without a title. One word may be a title, or the top of a column."""
    if _starts_underlined(lines):
        return lines[2:]
    if not lines or _is_heading(lines[0]):
        return lines[1:]
    first, top = lines[0], row_of(lines[0])
    if top is None or top.before or top.after:
        return lines
    block = next(blocks(lines))
    if reading.is_paper(block):
        factors = list(takewhile(row_of, block))
        return lines[1:] if len(factors) == 3 else lines
    rows = [line for line in block if row_of(line)]
    if len(rows) < 2:
        return lines[1:] if len(lines) > 1 else lines
    second = row_of(rows[1])
    if len(rows) < 4 or (second and second.before):
        return lines
    if _case(first) != _case(rows[1]) == _case(rows[2]):
        return lines[1:]
    gap = rows[1].number - first.number > rows[2].number - rows[1].number
    columns_align = len({len(row.plain) for row in rows[1:]}) == 1
    fits = len(first.plain) == len(rows[1].plain) or not columns_align
    if fits != gap:
        return lines if fits else lines[1:]
    raise first.error(
        "this may be a title or the top of the sum below; "
        "start a title with #, or put a + before the second row of the sum"
    )


def _starts_underlined(lines: list[Line]) -> bool:
    if len(lines) < 3 or bracket_of(lines[2]):
        return False
    return bool(row_of(lines[0]) and RULE.fullmatch(lines[1].plain))


def _case(line: Line) -> tuple[bool, bool]:
    word = line.typed.partition("#")[0]
    return word.isupper(), word.islower()
