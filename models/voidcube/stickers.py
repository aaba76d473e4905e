"""Reading a cube's colours as people type them."""

import re
import unicodedata
from collections import Counter

from cpsolve.errors import InputError, brief

from .geometry import FACE_NAMES, FACES
from .pieces import false_pieces

_NET_ORDER = "ULFRBD"
_NET_ROWS = ([3, 2, 3, 12, 8, 12, 3, 2, 3], [3, 3, 3, 12, 12, 12, 3, 3, 3])
_COLOUR_WORD = re.compile(r"\b(?:WHITE|YELLOW|RED|ORANGE|GREEN|BLUE)\b")
_LABEL = re.compile(r"\b([A-Z]+)(?: FACE)?[ \t]*[:=]")
_FACE_CALLED = {
    **{face: face for face in FACES},
    **{name.upper(): face for name, face in zip(FACE_NAMES, FACES, strict=True)},
    "TOP": "U",
    "BOTTOM": "D",
}
_SQUARES = str.maketrans("⬜🟨🟥🟧🟩🟦", "WYROGB")


def read_stickers(text: str) -> str:
    """One letter for each of the 48 stickers, of a cube whose pieces all exist."""
    text = re.sub("#.*", "", unicodedata.normalize("NFKC", text).upper().translate(_SQUARES))
    if _LABEL.search(text):
        colours = _labelled(text)
    else:
        rows = [letters for line in text.splitlines() if (letters := _letters(line))]
        colours = _net(rows) if _is_net(rows) else _without_centres("".join(rows), 6, "the cube")
    _require_eight_each(colours)
    if faults := false_pieces(colours):
        cause = "; ".join(faults[:3]) + (f"; and {len(faults) - 3} more" if faults[3:] else "")
        if not false_pieces(_reordered(colours)):
            cause += (
                "; if you gave the faces in the order U L F R B D, give them as U R F D L B, "
                "or put each face's name before it, as in 'U: ...'"
            )
        raise _error(cause)
    return colours


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, _COLOUR_WORD.sub(lambda word: word[0][0], text)))


def _without_centres(letters: str, faces: int, what: str) -> str:
    if len(letters) == 9 * faces:
        return "".join(letter for at, letter in enumerate(letters) if at % 9 != 4)
    if len(letters) != 8 * faces:
        raise _error(
            f"{what} needs {8 * faces} stickers ({9 * faces} with centres), "
            f"one letter each, but has {len(letters)}"
        )
    return letters


def _labelled(text: str) -> str:
    before, *parts = _LABEL.split(text)
    if _letters(before):
        raise _error(f"'{brief(before.strip())}' belongs to no face; start a comment with #")
    faces: dict[str, str] = {}
    for label, body in zip(parts[::2], parts[1::2], strict=True):
        if label not in _FACE_CALLED:
            raise _error(f"'{brief(label)}' is no face; the faces are {', '.join(FACE_NAMES)}")
        face = _FACE_CALLED[label]
        if face in faces:
            raise _error(f"the face {face} is given twice")
        faces[face] = _without_centres(_letters(body), 1, f"the face {face}")
    if missing := [face for face in FACES if face not in faces]:
        raise _error(f"no stickers are given for {', '.join(missing)}")
    return "".join(faces[face] for face in FACES)


def _is_net(rows: list[str]) -> bool:
    """Rows that are nearly a net are a mistyped one, and must not be read as a plain run."""
    if len(rows) != 9:
        return False
    misfits = ([(at, n) for at, n in enumerate(net) if len(rows[at]) != n] for net in _NET_ROWS)
    wrong = min(misfits, key=len)
    if 0 < len(wrong) <= 3:
        at, needed = wrong[0]
        raise _error(
            f"row {at + 1} of the net needs {needed} stickers but has {len(rows[at])}; "
            "write one letter for each, and . for a hole"
        )
    return not wrong


def _net(rows: list[str]) -> str:
    belt = [
        row[side * len(row) // 4 : (side + 1) * len(row) // 4]
        for side in range(4)
        for row in rows[3:6]
    ]
    return _reordered(_without_centres("".join(rows[:3] + belt + rows[6:]), 6, "the cube"))


def _reordered(net: str) -> str:
    return "".join(net[8 * _NET_ORDER.index(face) :][:8] for face in FACES)


def _require_eight_each(colours: str) -> None:
    wrong = [f"{count} of {colour}" for colour, count in Counter(colours).items() if count != 8]
    if wrong:
        raise _error(f"a cube has 8 stickers of each of 6 colours, not {brief(', '.join(wrong))}")


def _error(cause: str) -> InputError:
    return InputError(cause, key="stickers")
