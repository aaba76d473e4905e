"""Dots and lines that fit together but need not be a game: their rows, bounds and solutions."""
