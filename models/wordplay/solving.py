"""The tasks that need no solver: checking a text, suggesting words, finding ambigrams."""

import unicodedata
from collections.abc import Collection, Iterator
from itertools import takewhile

from cpsolve.errors import brief, with_caret
from cpsolve.search import Search
from cpsolve.wording import plural

from . import digits, lexicon
from .forms import Reading, reading_of
from .glyphs import IMAGES, NAMES, image_of
from .instance import Phrase, Writing
from .positions import position
from .text import Text, read

SHORTEST_AMBIGRAM = 3  # In the packaged list, whose shorter words are mostly abbreviations.


def check_text(writing: Writing, search: Search[Phrase]) -> None:
    search.engine = "reader"
    if not _keeps_the_forms(writing, search):
        search.exhausted()
    elif writing.symmetry is None:
        search.add(Phrase(writing.text))
    else:
        _check_ambigram(writing, search)


def suggest(writing: Writing, search: Search[Phrase]) -> None:
    from .lattice import next_words

    search.engine = "pairs"
    if _keeps_the_forms(writing, search):
        words, used = read(writing.text).words, search.details.get("digits", 0)
        if 0 < len(writing.initials) <= len(words):
            search.notes.append("The acrostic is complete.")
        elif writing.digits is not None and len(digits.first(used + 1, writing.digits)) == used:
            search.notes.append("The text already stands for every digit.")
        else:
            place = position(writing, len(words), used, vowel=search.details.get("vowel"))
            if place.needs:
                search.notes.append(f"The next word must have {place}.")
            search.notes += lexicon.filter_notes(writing)
            fitting = place.fitting(lexicon.vocabulary(writing))
            for word in next_words(words[-1] if words else None, fitting):
                search.budget.check()
                if not search.add(Phrase(lexicon.spelling(writing, word))):
                    return
    search.exhausted()


def find_ambigrams(writing: Writing, search: Search[Phrase]) -> None:
    """A pair such as MOM and WOW is given once, in capitals if it can be, by its rarer word."""
    search.engine = "reader"
    search.notes += lexicon.filter_notes(writing)
    shortest, own = (SHORTEST_AMBIGRAM, {}) if writing.listed is None else (1, writing.listed)
    words = [
        word
        for word in lexicon.vocabulary(writing)
        if len(word) >= shortest and own.get(word, word).lower() == word  # No accents.
    ]
    for symmetry in writing.symmetries:
        commoner = set()
        for word in words:
            commoner.add(word)
            images = {each: image_of(each, symmetry) or "" for each in (word, word.upper())}
            spellings = {image.lower(): (each, image) for each, image in images.items()}
            for other, (written, image) in spellings.items():
                if other in commoner:
                    search.add(Phrase(image, symmetry, written))
        search.budget.check()
    search.exhausted()


def _keeps_the_forms(writing: Writing, search: Search[Phrase]) -> bool:
    text = read(writing.text)
    reading = reading_of(writing, text, finished=writing.task == "check")
    search.details |= reading.details
    if not reading.violations:
        return True
    search.details["violations"] = []
    for at, cause in reading.violations:
        line, column, word, excerpt = text.place(at)
        message = f"'{brief(word)}' {cause}" if word else cause
        search.details["violations"].append({"line": line, "column": column, "message": message})
        search.notes.append(f"Line {line}: {message}.\n{with_caret(excerpt, column)}")
    if reading.unlisted:
        search.notes.append(f"And {plural(reading.unlisted, 'more word')}.")
    search.notes += _hints(writing, text, reading)
    return False


def _hints(writing: Writing, text: Text, reading: Reading) -> Iterator[str]:
    first, _, rest = text.shown.lstrip().partition("\n")
    only_there = reading.violations[0].word <= len(Text(first).words)
    if only_there and (body := Text(rest)).words and not reading_of(writing, body).violations:
        yield "The text keeps the form without its first line. A title counts as part of the text."
    if len(writing.initials) > 3 and writing.initials in "".join(text.words):
        yield f"The letters hide {writing.initials.upper()}, but an acrostic is in the initials."


def _check_ambigram(writing: Writing, search: Search[Phrase]) -> None:
    """Under each symmetry, the text is tried as it is typed, in capitals, then in lower case."""
    words = (unicodedata.normalize("NFC", word) for word in read(writing.text).written())
    typed = " ".join("".join(filter(str.isalpha, word)) for word in words)
    spellings = list(dict.fromkeys((typed, typed.upper(), typed.lower())))
    for symmetry in writing.symmetries:
        for written in spellings:
            image = image_of(written, symmetry)
            if image and (image == written or _are_words(image, writing)):
                search.add(Phrase(written, symmetry, image))
                break
    if search.count:
        return
    for symmetry in writing.symmetries:
        reach = {each: len(list(takewhile(IMAGES[symmetry].get, each))) for each in spellings}
        written = max(reach, key=reach.__getitem__)
        if image := image_of(written, symmetry):
            cause = f"{brief(written)} reads {brief(image)}, which is not in the word list."
        else:
            at = reach[written]
            cause = f"{written[at]} becomes no letter.\n{with_caret(written, at + 1)}"
        search.notes.append(f"Under {NAMES[symmetry]}, {cause}")
    search.exhausted()


def _are_words(image: str, writing: Writing) -> bool:
    known: Collection[str] = writing.listed or lexicon.frequencies()
    return all(word in known for word in image.lower().split())
