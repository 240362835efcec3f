"""The races of the commands, each as a whole process."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.shared.calls import export_options, writing_again
from benchmarks.shared.drawing import Drawn
from benchmarks.shared.measuring import COMMAND, run
from benchmarks.shared.races import Race, Rival, Work

_MECAB = """
import fugashi, sys
tagger = fugashi.Tagger("-Owakati")
for line in open(sys.argv[1], encoding="utf-8"):
    print(tagger.parse(line))
"""
_BUILD_IMPORTS = "import numpy, h5py, typer, numba, scipy.cluster.hierarchy; numba.njit(lambda: 0)()"


def _process(*line: object) -> Work:
    return lambda: run(line).seconds


_IMPORTS = Rival("the imports", _process(sys.executable, "-c", "import numpy, h5py, typer"))


def command_races(drawn: Drawn, folder: Path) -> Iterator[Race]:
    def race(name: str, *arguments: object, rival: Rival = _IMPORTS) -> Race:
        return Race(f"cli {name}", _process(COMMAND, name.split()[0], "-i", drawn.index.path, *arguments), rival)

    views = drawn.index.views
    strings = {kind: some[0] for kind, some in drawn.strings.items()} | {"stored": drawn.terms[0]}
    for kind, string in strings.items():
        yield race(f"query {kind} {views[0]}", "--", string)
    for view in views[1:]:
        yield race(f"query rare {view}", "--view", view, "--", strings["rare"])
    yield race("query --json", "--json", "--", strings["stored"])
    yield race("concordance frequent", "--", strings["frequent"])
    yield race("info")
    yield race("clusters")
    yield race("terms 100")
    yield race("terms 10000", "-n", 10_000)
    yield race("expand", "--", *drawn.terms[:3])
    yield race("variants")
    yield race("collocations", "--", drawn.terms[0])
    yield race("search", "--", f"* {drawn.terms[0]}" if drawn.unit == "word" else f"*{drawn.terms[0]}")
    yield race("segment sentence", f"--text={drawn.sentences[0]}")
    yield race("annotate sentence", f"--text={drawn.sentences[0]}")

    text = folder / "text.txt"
    text.write_text("\n".join(drawn.documents), encoding="utf-8")
    mecab = _IMPORTS + Rival("MeCab", _process(sys.executable, "-c", _MECAB, text))
    yield race("segment file", text, rival=mecab)
    yield race("annotate file", text, rival=mecab)
    yield race("annotate --json", text, "--json", rival=mecab)
    for name, options in export_options(drawn, folder).items():
        flags = [f"--{option}={value}" for option, value in options.items()]
        yield race(
            f"export {name}", "--to", name, "-o", folder / name, *flags, rival=_IMPORTS + writing_again(folder / name)
        )


def sample_races(folder: Path) -> Iterator[Race]:
    built, grown, text = folder / "built.h5", folder / "grown.h5", folder / "added.txt"
    text.write_text("徳川家康は江戸に幕府を開いた。", encoding="utf-8")
    build = _process(COMMAND, "build", "-o", built)

    def add() -> float:
        if not built.exists():
            build()
        return _process(COMMAND, "add", text, "-i", shutil.copy(built, grown))()

    rival = Rival("the imports, with numba and scipy", _process(sys.executable, "-c", _BUILD_IMPORTS))
    yield Race("cli build", build, rival)
    yield Race("cli add", add, rival)


def verb_command_races(store: Path, word: str, lexicon: Path) -> Iterator[Race]:
    for name, arguments in {"query": [word], "export": [], "suggest": ["--lexicon", lexicon]}.items():
        yield Race(f"cli verbs {name}", _process(COMMAND, "verbs", name, "-i", store, *arguments), _IMPORTS)
