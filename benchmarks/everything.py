"""Times every feature through each interface, beside a peer or the machine's limit, and ranks the gaps.

python -m benchmarks everything INDEX.h5... [--verbs VERBS.h5] [--only "cli query"]...

A row's name is its interface (cli, call, batch or http), its feature, and its cases. `--only` takes the rows that have
all the given words. A gap is our best time over the rival's, so below 1 we are ahead.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import substrindex
from benchmarks.shared.calls import library_races, verb_races
from benchmarks.shared.commands import command_races, sample_races, verb_command_races
from benchmarks.shared.drawing import Drawn
from benchmarks.shared.measuring import header, row
from benchmarks.shared.races import Race
from benchmarks.shared.serving import http_races, serving, verb_http_races

_COLUMNS = "file", "row", "time", "rival", "its time", "gap"
_WORST = 6


def index_races(path: Path, characters: int) -> Iterator[Race]:
    drawn = Drawn(substrindex.open(path), characters)
    with TemporaryDirectory() as folder:
        yield from command_races(drawn, Path(folder))
        yield from library_races(drawn, Path(folder))
    with serving(path) as url:
        yield from http_races(drawn, url)


def verb_store_races(path: Path, lexicon: Path) -> Iterator[Race]:
    store = substrindex.verbs.open(path)
    words = [cluster.verbs[0] for cluster in store.clusters(first=20)]
    yield from verb_command_races(path, words[0], lexicon)
    yield from verb_races(store, words, lexicon)
    with serving(path) as url:
        yield from verb_http_races(words, url)


def all_races(args: argparse.Namespace) -> Iterator[tuple[str, Race]]:
    with TemporaryDirectory() as folder:
        yield from (("the sample", race) for race in sample_races(Path(folder)))
    for path in args.indexes:
        yield from ((path.name, race) for race in index_races(path, args.characters))
    if args.verbs:
        yield from ((args.verbs.name, race) for race in verb_store_races(args.verbs, args.lexicon))


def in_words(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 0.1 else (1e3, "ms") if seconds >= 1e-4 else (1e6, "µs")
    return f"{scale * seconds:.3g} {unit}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("indexes", nargs="*", type=Path)
    parser.add_argument("--verbs", type=Path, help="a verb store")
    bundled = substrindex.verbs.sample_path().with_name("lexicon.tsv")
    parser.add_argument("--lexicon", type=Path, default=bundled, help="for `verbs suggest`; by default the sample's")
    parser.add_argument("--only", action="append", metavar="WORDS", help="repeatable")
    parser.add_argument("--rounds", type=int, default=3, help="the most for a row; slow rows get fewer")
    parser.add_argument("--characters", type=int, default=1_000_000, help="how much text to draw from each index")
    args = parser.parse_args()

    header(*_COLUMNS)
    by_interface = {}
    for file, race in all_races(args):
        words = race.name.split()
        if any(set(wanted.split()) <= set(words) for wanted in args.only or [""]):
            ours, theirs = race.run(args.rounds)
            cells = file, race.name, f"{in_words(ours)} a {race.unit}", race.rival.name, in_words(theirs), ours / theirs
            by_interface.setdefault(words[0], []).append(cells)
            row(*cells)
    print("\nThe worst gaps of each interface:\n")
    header(*_COLUMNS)
    for rows in by_interface.values():
        for cells in sorted(rows, key=lambda cells: -cells[-1])[:_WORST]:
            row(*cells)


if __name__ == "__main__":
    main()
