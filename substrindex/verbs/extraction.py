"""Counts the triples of parsed files, or of raw text."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from substrindex.arguments import one_of
from substrindex.corpus.readers.corpus import read
from substrindex.corpus.readers.files import StrPath, name_of, read_lines, suffix_of
from substrindex.corpus.readers.folders import list_files
from substrindex.corpus.readers.formats import FORMATS, is_binary
from substrindex.corpus.readers.tables import Line
from substrindex.errors import InputError, OptionError
from substrindex.runtime.workers import Progress, silent
from substrindex.verbs.bunsetsu import CABOCHA_PHRASE, KNP_PHRASE, read_cabocha, read_knp
from substrindex.verbs.dependencies import parse_with_ginza, read_conllu
from substrindex.verbs.phrases import Sentence, text_of, triples_of
from substrindex.verbs.records import Triple
from substrindex.verbs.words import with_example

Reader = Callable[[StrPath, Iterable[Line]], Iterator[Sentence]]

# Each with a line that only it has. KNP is tried first: its old form starts a phrase much as CaboCha does.
_PARSED: dict[str, tuple[Reader, re.Pattern[str]]] = {
    "knp": (read_knp, KNP_PHRASE),
    "cabocha": (read_cabocha, CABOCHA_PHRASE),
    "conllu": (read_conllu, re.compile(r"1(?:\t[^\t]+){9}")),
}
_TELLING_LINES = 50


class Triples(list[Triple]):
    """They quote their files, so a store that is built from them is no more readable than those."""

    files: Sequence[Path] = ()


def extract(
    *paths: StrPath,
    input_format: str | None = None,
    encoding: str | None = None,
    text_field: str | Sequence[str] | None = (),
    progress: Progress = silent,
) -> Triples:
    """The triples of files, folders and "-" for stdin, sorted, each with its count and up to two sentences.

    input_format: knp, cabocha or conllu, or a format of raw text as `substrindex.read` takes it, which GiNZA parses.
        By default each file's suffix or first lines tell.
    """
    if not paths:
        raise OptionError("no input; name one or more files of parsed sentences or raw text")
    if input_format is not None:
        one_of(input_format, "--input-format", tuple({**_PARSED, **FORMATS}))
    progress("Reading", 0, 0)
    found: dict[tuple[str, str, str], tuple[int, tuple[str, ...]]] = {}
    files = list_files(paths)
    for sentence in _sentences(files, input_format, encoding, text_field, progress):
        text = " ".join(text_of(sentence).split())
        for key in triples_of(sentence):
            count, examples = found.get(key, (0, ()))
            found[key] = count + 1, with_example(examples, text)
    if not found:
        raise InputError(f"{name_of(paths[0])}: no verb takes a noun with a case particle; give Japanese sentences")
    triples = Triples(Triple(*key, *found[key]) for key in sorted(found))
    triples.files = files
    return triples


def _sentences(
    files: list[Path],
    input_format: str | None,
    encoding: str | None,
    text_field: str | Sequence[str] | None,
    progress: Progress,
) -> Iterator[Sentence]:
    raw = []
    for path in files:
        if (input_format and input_format not in _PARSED) or is_binary(path):
            raw.append(path)
            continue
        lines = read_lines(path, encoding)
        top = list(islice(lines, _TELLING_LINES))
        name = input_format or _parser_of(path, top)
        if name:
            yield from _PARSED[name][0](path, chain(top, lines))
        elif path.is_file():
            raw.append(path)
        else:
            raise InputError(f"{name_of(path)}: no parser's output; for raw text in a pipe, pass --input-format text")
    if raw:
        progress("Parsing with GiNZA", 0, 0)
        corpus = read(*raw, input_format=input_format, encoding=encoding, text_field=text_field)
        yield from parse_with_ginza(document.text for document in corpus)


def _parser_of(path: Path, top: list[Line]) -> str | None:
    if (suffix := suffix_of(path)[1:]) in _PARSED:
        return suffix
    return next((name for _, line in top for name, (_, telling) in _PARSED.items() if telling.match(line)), None)
