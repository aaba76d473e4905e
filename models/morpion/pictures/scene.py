"""What a picture shows, and the sizes and colours that the sheet and the page share."""

from collections.abc import Sequence
from dataclasses import dataclass

from cpsolve.wording import plural

from ..play.game import Move
from ..play.geometry import DIRECTIONS, Dot, Variant

CELL = 52
START_RADIUS = 10
MOVE_RADIUS = 12.5
END_GAP = 17  # From a line's end dot to the bar where it stops: clear of a numbered disc.
BAR = 5  # Half of that bar: eight of them fit round one dot.
INK = "#1b1f27"

# A dark and a light shade for each direction, far enough apart to differ in grey.
SHADES = dict(
    zip(
        DIRECTIONS,
        (
            ("#17479e", "#62aef5"),
            ("#14602f", "#5cc274"),
            ("#a3201b", "#f5964b"),
            ("#62268f", "#d98ae8"),
        ),
        strict=True,
    )
)


@dataclass(frozen=True)
class Scene:
    """A legal game. `target` is the score that was asked for, if any."""

    title: str
    variant: Variant
    start: frozenset[Dot]
    moves: Sequence[Move]
    target: int | None = None

    @property
    def caption(self) -> str:
        caption = f"{self.variant.name}, {plural(len(self.moves), 'move')}"
        if self.target is not None and len(self.moves) < self.target:
            return f"{caption}: short of the target of {self.target:,}"
        return caption
