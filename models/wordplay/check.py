"""Whether a phrase answers its task. It reads the phrase as text, as it would a user's.

Words are held to the user's own list, and never to the packaged one or to the profanity filter:
those change with their packages, and a saved result must stay valid.
"""

from collections import Counter

from cpsolve.errors import CheckError, brief

from .forms import reading_of
from .glyphs import NAMES, image_of
from .instance import LONGEST_REPEAT, Phrase, Writing
from .text import Text, read


def check(writing: Writing, phrase: Phrase) -> None:
    text, given = read(phrase.text), read(writing.text).words
    if not text.words:
        raise CheckError("it has no words")
    if writing.task in ("suggest", "ambigrams"):
        if len(text.words) > 1:
            raise CheckError("it must be one word")
        _words_are_allowed(writing, text.words)
    elif writing.task == "compose":
        _is_as_requested(writing, text.words, given)
    elif text.words != given:
        raise CheckError("it is not the text that was given")

    if writing.task == "suggest":
        _keeps_the_forms(writing, Text(f"{writing.text}\n\n{phrase.text}"))
    else:
        _keeps_the_forms(writing, read(writing.text) if writing.task == "check" else text)
    if writing.symmetry is not None or writing.task == "ambigrams":
        _is_an_ambigram(writing, phrase)
    elif phrase.symmetry or phrase.image:
        raise CheckError("it has an image, but no symmetry was asked for")


def _keeps_the_forms(writing: Writing, text: Text) -> None:
    for at, cause in reading_of(writing, text, finished=writing.task != "suggest").violations:
        raise CheckError(f"word {at + 1}: {cause}")


def _is_as_requested(writing: Writing, words: list[str], opening: list[str]) -> None:
    if len(words) != writing.phrase_length:
        raise CheckError(f"it has {len(words)} words, not {writing.phrase_length}")
    if words[: len(opening)] != opening:
        raise CheckError("it does not begin with the text that was given")
    if writing.digits is not None and max(map(len, words)) > 10:
        raise CheckError("a word stands for two digits")
    for word in writing.required.keys() - words:
        raise CheckError(f"it lacks the required word '{brief(word)}'")
    counts = Counter(words)
    for word in words[len(opening) :]:
        if counts[word] > 1 and not (writing.repeat and len(word) <= LONGEST_REPEAT):
            raise CheckError(f"it repeats '{brief(word)}'")
    _words_are_allowed(writing, [w for w in words[len(opening) :] if w not in writing.required])


def _words_are_allowed(writing: Writing, words: list[str]) -> None:
    for word in words:
        if word in writing.banned:
            raise CheckError(f"'{brief(word)}' is banned")
        if writing.listed is not None and word not in writing.listed:
            raise CheckError(f"'{brief(word)}' is not in the word list")


def _is_an_ambigram(writing: Writing, phrase: Phrase) -> None:
    if phrase.symmetry is None or phrase.symmetry not in writing.symmetries:
        raise CheckError("it does not name a symmetry that was asked for")
    if phrase.image is None or phrase.image != image_of(phrase.text, phrase.symmetry):
        raise CheckError(f"under {NAMES[phrase.symmetry]} it does not read as its image")
    if phrase.image != phrase.text:
        if writing.task == "compose":
            raise CheckError(f"it does not read the same under {NAMES[phrase.symmetry]}")
        _words_are_allowed(writing, read(phrase.image).words)
