"""Reading files as people save them, and writing them so that a failure loses nothing."""

import codecs
import io
import os
import re
import shutil
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO, BinaryIO, Self

from cpsolve.errors import InputError, printable

MAX_FILE_BYTES = 128 * 2**20
HEAD_BYTES = 2**16

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LINE_END = re.compile("\r\r?\n|[\r\x0b\x0c\x85\u2028\u2029]")
_BINARY = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")


@dataclass(frozen=True)
class Source:
    """The bytes of a file, and the name to call it by in messages."""

    name: str
    data: bytes

    @classmethod
    def open(cls, path: str | os.PathLike[str], limit: int = MAX_FILE_BYTES) -> Self:
        """Read a file, or standard input for `-`."""
        name = os.fspath(path)
        try:
            if path == "-":
                return cls("standard input", _read(sys.stdin.buffer, 0, limit))
            with open(name, "rb") as stream:
                return cls(name, _read(stream, os.fstat(stream.fileno()).st_size, limit))
        except OSError as error:
            raise InputError(f"cannot read it: {error.strerror}", file=name) from None
        except InputError as error:
            raise error.placed(name) from None

    @classmethod
    def peek(cls, path: str | os.PathLike[str]) -> Self:
        """Only the start of a file: enough to sniff it, however large it is."""
        try:
            with open(path, "rb") as stream:
                return cls(os.fspath(path), stream.read(HEAD_BYTES))
        except OSError as error:
            raise InputError(f"cannot read it: {error.strerror}", file=os.fspath(path)) from None

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @property
    def stem(self) -> str:
        return printable(PurePath(self.name).stem)

    @cached_property
    def head(self) -> str:
        """The start of the text, for sniffing. It never raises, and is empty if binary."""
        head = _tidy(self.data[:HEAD_BYTES].decode(self._encoding, errors="replace"))
        return "" if _BINARY.search(head) else head

    @cached_property
    def text(self) -> str:
        """The whole text, without a byte-order mark, and with every line ended by `\\n`."""
        try:
            text = _tidy(self.data.decode(self._encoding))
        except UnicodeDecodeError as error:
            # Old code pages cannot be told apart, and a wrong guess would be another puzzle.
            raise InputError(
                f"byte 0x{self.data[error.start]:02X} is not {self._encoding.upper()} text; "
                "save the file as UTF-8",
                file=self.name,
                line=self.data.count(b"\n", 0, error.start) + 1,
            ) from None
        if _BINARY.search(text):
            raise InputError(
                "this is a binary file, or text with control characters", file=self.name
            )
        return text

    @cached_property
    def _encoding(self) -> str:
        for mark, encoding in _MARKS:
            if self.data.startswith(mark):
                return encoding
        # UTF-16 without a mark shows by the zero half of each ASCII character. One or two zeros
        # are more likely strays in other text.
        even, odd = self.data[:400:2].count(0), self.data[1:400:2].count(0)
        if odd > max(4 * even, 2):
            return "utf-16-le"
        return "utf-16-be" if even > max(4 * odd, 2) else "utf-8"


def write_whole(path: str | os.PathLike[str], content: str | bytes | IO[bytes]) -> None:
    """Write a file in one step, so that a kill or a full disk leaves the old one as it was."""
    data = content.encode() if isinstance(content, str) else content
    source = io.BytesIO(data) if isinstance(data, bytes) else data
    target = Path(path)
    try:
        if target.exists() and not target.is_file():
            with target.open("wb") as stream:  # A pipe or a device is never replaced.
                shutil.copyfileobj(source, stream)
            return
        target = target.resolve()
        draft = target.with_name(f".cpsolve-{os.urandom(6).hex()}")
        try:
            with draft.open("xb") as stream:
                shutil.copyfileobj(source, stream)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", file=os.fspath(path)) from None


def _read(stream: BinaryIO, size: int, limit: int) -> bytes:
    chunks: list[bytes] = []
    total = 0
    while max(size, total) <= limit:
        chunk = stream.read(max(size - total, HEAD_BYTES))
        if not chunk:
            return b"".join(chunks)
        chunks.append(chunk)
        total += len(chunk)
    raise InputError(f"the file is larger than the limit of {limit // 2**20} MiB")


def _tidy(text: str) -> str:
    """One kind of line end, no byte-order marks, and no DOS end-of-file mark."""
    return _LINE_END.sub("\n", text).lstrip("\ufeff").rstrip("\x1a")
