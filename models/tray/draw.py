"""An arrangement as a table of places."""

from cpsolve.errors import brief, display_width, printable

from .instance import Arrangement, Tray


def text(tray: Tray, arrangement: Arrangement) -> str:
    names = [" ".join(printable(brief(placed.name)).split()) for placed in arrangement.pieces]
    room = max(map(display_width, names))
    lines = [caption(tray, arrangement)]
    for name, placed in zip(names, arrangement.pieces, strict=True):
        line = f"{name}{' ' * (room - display_width(name))}  at {placed.x:z9.4f}, {placed.y:z9.4f}"
        if tray.pieces[placed.name].polygon:
            line += (
                f"  {'flipped, then ' * placed.flipped}turned {round(placed.angle, 2) % 360:.2f}°"
            )
        lines.append(line)
    return "\n".join(lines)


def caption(tray: Tray, arrangement: Arrangement) -> str:
    xs, ys = zip(*tray.outline, strict=True)
    width, height = ((max(along) - min(along)) * arrangement.scale for along in (xs, ys))
    scale = f", at scale {arrangement.scale:.7g}" if tray.smallest else ""
    return f"The tray spans {width:.7g} × {height:.7g}{scale}."
