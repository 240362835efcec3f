"""Lists the benchmarks, or runs the one that is named. A benchmark is any other script in this folder."""

import ast
import runpy
import sys
from pathlib import Path

SCRIPTS = {path.stem: path for path in sorted(Path(__file__).parent.glob("[!_]*.py"))}


def summary(script: Path) -> str:
    """The first line of its docstring. It is not imported, since it may need a peer that is not installed."""
    return (ast.get_docstring(ast.parse(script.read_text(encoding="utf-8"))) or "").partition("\n")[0]


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print("python -m benchmarks NAME [ARGUMENT...]\n")
        for name, script in SCRIPTS.items():
            print(f"{name:{max(map(len, SCRIPTS))}}  {summary(script)}")
        return
    name = sys.argv.pop(1)
    if name not in SCRIPTS:
        sys.exit(f"there is no benchmark {name!r}; choose from {', '.join(SCRIPTS)}")
    runpy.run_module(f"benchmarks.{name}", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
