"""A lexicon: verbs, each with the path of its class in a hierarchy, a row a sense."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from substrindex.corpus.readers.files import StrPath, error_at, name_of
from substrindex.errors import InputError
from substrindex.verbs.options import positive_or_none
from substrindex.verbs.table import VERB_HEADINGS, cell_text, find_header
from substrindex.verbs.words import normalized

ClassPath = tuple[str, ...]
Lexicon = dict[str, list[ClassPath]]
LexiconSource = StrPath | Mapping[str, Iterable[Sequence[str]]]

_LEVEL_HEADING = re.compile(r"(?:level|class|分類)(\d{1,3})")
_PATH_HEADINGS = ("class", "classpath", "path", "分類")


class LexiconOfFiles(Lexicon):
    files: tuple[StrPath, ...] = ()


def read_lexicon(path: StrPath, *more: StrPath, encoding: str | None = None) -> LexiconOfFiles:
    """The classes of each verb that has one. The columns are verb, and level1, level2, ... or a class such as a/b.

    Of several files, a verb has the classes of all.
    """
    joined = LexiconOfFiles()
    joined.files = (path, *more)
    for file in joined.files:
        for verb, classes in _read_file(file, encoding).items():
            joined[verb] = list(dict.fromkeys([*joined.get(verb, ()), *classes]))
    return joined


def _read_file(path: StrPath, encoding: str | None) -> Lexicon:
    header, rows = find_header(path, encoding)
    number, headings = header or (1, [])
    verb_places = [place for place, heading in enumerate(headings) if heading in VERB_HEADINGS]
    levels = sorted(
        (int(match[1]), place) for place, heading in enumerate(headings) if (match := _LEVEL_HEADING.fullmatch(heading))
    )
    class_places = [place for _, place in levels] or [at for at, each in enumerate(headings) if each in _PATH_HEADINGS]
    if len(verb_places) != 1 or len(class_places) != max(len(dict(levels)), 1):
        raise error_at(path, number, "expected a header with one column each named verb, level1, level2 and so on")
    senses: dict[str, list[list[str]]] = defaultdict(list)
    for number, cells in rows:
        if any(map(str.strip, cells[len(headings) :])):
            raise error_at(path, number, "more cells than the header has; quote a cell that holds the separator")
        cells = [*map(cell_text, cells), *[""] * len(headings)]
        steps = [cells[place] for place in class_places] if levels else re.split("[/>]", cells[class_places[0]])
        if any(steps) and not cells[verb_places[0]]:
            raise error_at(path, number, "a class with no verb; fill the verb in, or remove the row")
        senses[cells[verb_places[0]]].append(steps)
    if lexicon := as_lexicon(senses):
        return lexicon
    raise InputError(f"{name_of(path)}: no verb has a class; give a table of verbs and their classes")


def as_lexicon(source: LexiconSource, level: int | None = None) -> Lexicon:
    """From a file, or a mapping of verbs to their class paths. `level` cuts each path to so many steps."""
    level = positive_or_none(level, "--level")
    lexicon: Lexicon = {}
    for verb, paths in (read_lexicon(source) if isinstance(source, str | os.PathLike) else source).items():
        for path in [paths] if isinstance(paths, str) else paths:
            steps = [step.strip() for step in ([path] if isinstance(path, str) else path)][:level]
            while steps and not steps[-1]:
                steps.pop()
            if steps and tuple(steps) not in lexicon.setdefault(normalized(verb), []):
                lexicon[normalized(verb)].append(tuple(steps))
    return lexicon


def numbered(lexicon: Lexicon, verbs: Sequence[str]) -> dict[int, list[ClassPath]]:
    """The classes of those `verbs` that the lexicon knows, by their places."""
    known = {number: lexicon[verb] for number, verb in enumerate(verbs) if verb in lexicon}
    if not known:
        raise InputError("no verb of the lexicon is in the table; write both in dictionary form, as in 進行する")
    return known


def members_of_classes(known: Mapping[int, list[ClassPath]]) -> list[list[int]]:
    members = defaultdict(list)
    for verb, paths in known.items():
        for path in paths:
            members[path].append(verb)
    return [members[path] for path in sorted(members)]
