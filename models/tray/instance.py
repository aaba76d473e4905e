"""Flat pieces and the tray that they go in, and a way to lay them there."""

import math
from typing import Annotated

import msgspec

from cpsolve.errors import InputError

MAX_PIECES = 40
MAX_CORNERS = 600  # Of the tray and every copy of every piece together.
MAX_LENGTH = 100_000
MIN_THICKNESS = 0.001
MAX_SLENDERNESS = 10_000  # The largest coordinate of any piece over the least thickness.
TOLERANCE = 1e-7  # As a share of the thinnest piece's thickness.

Point = tuple[float, float]
Outline = tuple[Point, ...]


class Piece(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A polygon, or a disc about the origin."""

    polygon: Outline | None = None
    radius: float | None = None
    count: Annotated[int, msgspec.Meta(ge=1, le=MAX_PIECES)] = 1

    @property
    def thickness(self) -> float:
        return _thickness(self.polygon) if self.polygon else self.radius or 0.0


class Tray(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    tray: tuple[float | Point, ...]
    pieces: dict[str, Piece]
    smallest: bool = False
    turns: bool = True
    flips: bool = False
    grid: Annotated[int, msgspec.Meta(ge=1, le=10_000)] = 1200
    angles: Annotated[int, msgspec.Meta(ge=1, le=72)] = 8

    def __post_init__(self) -> None:
        if not self.pieces:
            raise InputError("there must be at least one piece", key="pieces")
        pieces = self.pieces.values()
        if sum(piece.count for piece in pieces) > MAX_PIECES:
            raise InputError(f"there may be at most {MAX_PIECES} pieces", key="pieces")
        if len(self.outline) + sum(p.count * len(p.polygon or ()) for p in pieces) > MAX_CORNERS:
            cause = f"the tray and the pieces may have at most {MAX_CORNERS} corners in all"
            raise InputError(cause, key="pieces")
        _require_simple(self.outline, "tray")
        for name, piece in self.pieces.items():
            _require_shape(piece, f"pieces.{name}")
        reach = max(p.radius or max(abs(c) for at in p.polygon or () for c in at) for p in pieces)
        if reach > MAX_SLENDERNESS * min(piece.thickness for piece in pieces):
            raise InputError(
                f"a piece reaches over {MAX_SLENDERNESS:,} times as far from 0, 0 as the "
                "thinnest piece is thick",
                key="pieces",
            )

    @property
    def outline(self) -> Outline:
        """The tray's corners. A rectangle has one at the origin."""
        corners = tuple(item for item in self.tray if isinstance(item, tuple))
        sides = [item for item in self.tray if not isinstance(item, tuple)]
        if corners and not sides:
            return corners
        if corners or len(sides) != 2 or min(sides) <= 0:
            cause = "give a width and a height above 0, as [4, 3], or corners, as [[0, 0], ...]"
            raise InputError(cause, key="tray")
        width, height = sides
        return ((0.0, 0.0), (width, 0.0), (width, height), (0.0, height))

    @property
    def tolerance(self) -> float:
        """How deep a piece's rim may be overlapped."""
        return TOLERANCE * min(piece.thickness for piece in self.pieces.values())


class Placed(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A piece mirrored in x if `flipped`, turned anticlockwise by `angle` degrees, then moved."""

    name: str
    x: float
    y: float
    angle: float = 0.0
    flipped: bool = False


class Arrangement(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The pieces in the tray, whose coordinates are multiplied by `scale`."""

    scale: float
    pieces: tuple[Placed, ...]


def _require_shape(piece: Piece, key: str) -> None:
    if (piece.polygon is None) == (piece.radius is None):
        raise InputError("a piece has either a polygon or a radius", key=key)
    if piece.polygon is not None:
        _require_simple(piece.polygon, key)
    elif not MIN_THICKNESS <= piece.thickness <= MAX_LENGTH:
        raise InputError(f"the radius must be from {MIN_THICKNESS} to {MAX_LENGTH:,}", key=key)


def _require_simple(outline: Outline, key: str) -> None:
    import shapely

    if not all(abs(length) <= MAX_LENGTH for corner in outline for length in corner):
        raise InputError(f"lengths must be numbers within ±{MAX_LENGTH:,}", key=key)
    if len(set(outline)) < 3:
        raise InputError("a polygon needs at least three different corners", key=key)
    if not shapely.Polygon(outline).is_valid:
        cause = "the outline crosses or touches itself; list the corners in order around it"
        raise InputError(cause, key=key)
    if _thickness(outline) < MIN_THICKNESS:
        raise InputError(f"the shape is thinner than {MIN_THICKNESS}; use a smaller unit", key=key)


def _thickness(outline: Outline) -> float:
    """Twice the area over the perimeter, which for a disc would be its radius."""
    left, bottom = outline[0]  # Products of coordinates far from 0, 0 would swamp a small area.
    corners = [(x - left, y - bottom) for x, y in outline]
    edges = list(zip(corners, corners[1:] + corners[:1], strict=True))
    twice_area = abs(sum(x * v - y * u for (x, y), (u, v) in edges))
    return twice_area / sum(math.dist(*edge) for edge in edges)
