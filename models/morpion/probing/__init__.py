"""One question about one box: a `probe` runs `engines` in turn, and keeps their `findings`."""
