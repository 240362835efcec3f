"""A lexicon: verbs, each with the path of its class in a hierarchy, a row a sense."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from substrindex.corpus.readers.files import StrPath, error_at, name_of
from substrindex.corpus.readers.marks import DECISION_HEADINGS, read_marks
from substrindex.decisions import Key, class_steps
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

    Of several files, a verb has the classes of all. Of reviewed proposals, only the accepted count.
    """
    joined = LexiconOfFiles()
    joined.files = (path, *more)
    for file in joined.files:
        for verb, classes in _read_file(file, encoding).items():
            joined[verb] = [*joined.get(verb, ()), *classes]
    if not joined:
        raise InputError(f"{name_of(path)}: no proposal is accepted; mark some with y, or give the lexicon too")
    # A class named a/b comes back from a review as two steps.
    named = _by_steps(joined)
    joined.update({verb: list(dict.fromkeys(named[steps_of(each)] for each in joined[verb])) for verb in joined})
    return joined


def steps_of(path: ClassPath) -> Key:
    """A class in the form in which reviews compare it."""
    return class_steps(">".join(path))


def _by_steps(lexicon: Lexicon) -> dict[Key, ClassPath]:
    """Where a class is written in several ways, the one with the fewest steps."""
    paths = dict.fromkeys(path for paths in lexicon.values() for path in paths)
    return {steps_of(path): path for path in reversed(sorted(paths, key=len))}  # noqa: C413


def reviewed(lexicon: Lexicon, verdicts: Mapping[Key, bool]) -> tuple[Lexicon, dict[str, set[Key]]]:
    """The lexicon with the accepted classes, and each verb's rejected ones. A row with no class has no steps."""
    named, grown, refused = _by_steps(lexicon), dict(lexicon), defaultdict(set)
    for (verb, cell), accepted in verdicts.items():
        verb, steps = normalized(verb), class_steps(cell)
        if accepted and steps:
            grown[verb] = [*grown.get(verb, ()), named.get(steps, steps)]
        else:
            refused[verb].add(steps)
    return grown, dict(refused)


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
    table = list(rows)
    marked = next((place for place, heading in enumerate(headings) if heading in DECISION_HEADINGS), len(headings))
    marks = read_marks(
        path, [(number, "".join(cells[: len(headings)][marked : marked + 1])) for number, cells in table]
    )
    is_reviewed = any(mark is not None for mark in marks)
    for (number, cells), accepted in zip(table, marks, strict=True):
        if any(map(str.strip, cells[len(headings) :])):
            raise error_at(path, number, "more cells than the header has; quote a cell that holds the separator")
        cells = [*map(cell_text, cells), *[""] * len(headings)]
        steps = [cells[place] for place in class_places] if levels else re.split("[/>]", cells[class_places[0]])
        if any(steps) and not cells[verb_places[0]]:
            raise error_at(path, number, "a class with no verb; fill the verb in, or remove the row")
        if accepted or not is_reviewed:
            senses[cells[verb_places[0]]].append(steps)
    if (lexicon := as_lexicon(senses)) or is_reviewed:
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
