"""The game in plain Python, with no solver: its words, its boards and its legal moves."""
