"""`--out` for a search: the file always holds a whole game, and never a worse one than it did."""

from pathlib import Path

from msgspec.structs import replace

from cpsolve import runner
from cpsolve.cli.output import remark
from cpsolve.errors import CheckError, InputError
from cpsolve.exporting import require_folder_for
from cpsolve.files import write_whole
from cpsolve.options import Options
from cpsolve.puzzle import Puzzle

from ..formats import game_text, suffix_of
from ..play.game import Game
from .judging import legal_game


class Keeper:
    """Making one finds out, before any search, whether the file can take these games."""

    def __init__(self, path: Path, puzzle: Puzzle) -> None:
        self._path, self._puzzle = path, puzzle
        name = path.name.lower()
        self._as_result = name.endswith(".json") and not name.endswith(".msr.json")
        require_folder_for(path)
        if not self._as_result:
            try:
                self._text(Game.of(()))
            except InputError as error:
                raise InputError(f"{error.cause}, or use .json here", file=str(path)) from None
        self._to_beat = self._score_held()

    def save(self, game: Game) -> None:
        if game.score > self._to_beat:
            write_whole(self._path, self._text(game))

    def _text(self, game: Game) -> str:
        instance = self._puzzle.instance
        if not self._as_result:
            start = instance.starting_dots()
            return game_text(suffix_of(self._path), instance.variant, start, game.moves)
        replayed = replace(instance, moves=None, game=game.moves)
        puzzle = Puzzle(self._puzzle.kind, self._puzzle.name, replayed)
        return runner.answer(puzzle, Options()).to_json() + "\n"

    def _score_held(self) -> int:
        if not self._path.is_file() or not self._path.stat().st_size:
            return -1
        instance = self._puzzle.instance
        try:
            held = legal_game(str(self._path), instance.variant, None, as_json=False).instance
        except (InputError, CheckError):
            raise InputError(
                f"it holds something other than a {instance.variant} game; "
                "remove it, or choose another name",
                file=str(self._path),
            ) from None
        remark(
            f"{self._path} holds a game of {len(held.game)} moves; only a longer one replaces it."
        )
        return len(held.game)
