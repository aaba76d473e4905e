"""A program written against a release keeps working, so nothing public goes or changes meaning."""

from pathlib import Path

from release.surface import surface

RELEASED = set((Path(__file__).parent / "surface.txt").read_text("utf-8").splitlines())


def test_nothing_released_is_gone():
    """Edit a line only to widen it, as when a flag gains a choice."""
    assert not sorted(RELEASED - set(surface()))


def test_nothing_becomes_public_unnoticed():
    """What is listed here is kept for good; if that is meant, add its lines to surface.txt."""
    assert not sorted(set(surface()) - RELEASED)
