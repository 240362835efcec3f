"""One answer of `query` as one screen."""

import shutil
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size

from substrindex.query.records import Answer, Feature

from .output import bold, counted, printable, spaced

_ORIGINS = {
    "stored": "stored",
    "projected": "projected from its contexts",
    "composed": "composed from its pieces",
    "unknown": "unknown: no piece of it is in the corpus",
}
_LABEL = 10


def print_answer(answer: Answer, gap: str, first: bool, selected: int | None = None) -> None:
    width = min(max(shutil.get_terminal_size().columns, 60), 110)
    if not first:
        print()
    print(bold(_fitted(answer.string, width)))
    count = f"{answer.count:,}" if selected is None else f"{selected:,} in the selection, {answer.count:,} in all"
    _line("count", f"{count} ({_ORIGINS[answer.origin]})", width)
    if answer.extent:
        half = (width - _LABEL) // 6
        before = answer.extent.before if len(answer.extent.before) <= half else "…" + answer.extent.before[-half:]
        span = gap.join(filter(None, [before, f"[{answer.string}]", answer.extent.after]))
        shortest = [each for each in answer.extent.shortest if each != answer.representative]
        details = f"  (group {answer.group}{', from ' + spaced(shortest[:3]) if shortest else ''})"
        _line("extent", span + ("" if answer.group is None else details), width)
    members = f": {spaced(answer.members)}" if answer.members else ""
    _line("cluster", f"{answer.cluster} in {answer.view}{members}", width)
    if not answer.neighbors and not answer.features:
        return
    neighbors = [_fitted(f"{each.similarity:.3f}  {each.string}", width // 2 - 3) for each in answer.neighbors]
    column = max([24, *map(cell_len, neighbors)]) + 3
    features = [_fitted(_feature(each, answer.features[0].occurrences), width - column) for each in answer.features]
    heading = f"features, in {counted(answer.features[0].occurrences, 'occurrence')}" if features else ""
    print()
    print(bold((set_cell_size("neighbors", column) + heading).rstrip()))
    for neighbor, feature in zip_longest(neighbors, features, fillvalue=""):
        print((set_cell_size(neighbor, column) + feature).rstrip())


def _feature(feature: Feature, occurrences: int) -> str:
    text = {"": "(edge of document)", " ": "(space)", "\n": "(line break)"}.get(feature.text, feature.text)
    return f"{feature.count:{len(str(occurrences))}}  {feature.context:5}  {text}"


def _line(label: str, text: str, width: int) -> None:
    print(f"{label:{_LABEL}}{_fitted(text, width - _LABEL)}")


def _fitted(text: str, cells: int) -> str:
    shown = printable(text[: 4 * cells])
    return shown if cell_len(shown) <= cells else set_cell_size(shown, cells - 1).rstrip() + "…"
