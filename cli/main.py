"""The entry point: gathers the commands, and turns errors into one line."""

import atexit
import gc
import os
import signal
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from substrindex.errors import OptionError, SubstrindexError

from .output import discard, note
from .repetition import Command

_JOBS = {
    "Make an index": {"build": "build_command", "add": "add_command", "info": "query_commands"},
    "Study a corpus": {
        "query": "query_commands",
        "search": "corpus_commands",
        "concordance": "corpus_commands",
        "collocations": "corpus_commands",
        "document": "corpus_commands",
        "clusters": "query_commands",
        "table": "corpus_commands",
        "serve": "serve_command",
    },
    "Make dictionaries": {
        "terms": "dictionary_commands",
        "variants": "dictionary_commands",
        "expand": "dictionary_commands",
        "verbs": "verbs",
    },
    "Feed a model": {"segment": "text_commands", "annotate": "text_commands", "export": "export_command"},
}
"""Each command is the function of its name in one module, or that module's `app`."""
_MODULES = {name: module for commands in _JOBS.values() for name, module in commands.items()}


class _Jobs(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """By job, each with the whole first paragraph of its help."""
        width = max(map(len, self.commands))
        for job, names in _JOBS.items():
            helps = {name: self.commands[name].help or "" for name in names if name in self.commands}
            with formatter.section(job):
                formatter.write_dl([(name.ljust(width), text.partition("\n\n")[0]) for name, text in helps.items()])


def _print_version(wanted: bool) -> None:
    if wanted:
        print("substrindex", import_module("substrindex").__version__)
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Classes, neighbors and features for every substring of a corpus, with no tokenizer."""


def make_app(wanted: str = "") -> typer.Typer:
    """All the commands, or only the wanted one: loading the others would add a tenth to a query's time."""
    app = typer.Typer(
        cls=_Jobs, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    app.callback()(_root)
    for name in [wanted] if wanted in _MODULES else _MODULES:
        module = import_module(f".{_MODULES[name]}", __package__)
        if hasattr(module, name):
            app.command(cls=Command)(getattr(module, name))
        elif hasattr(module, "app"):
            app.add_typer(module.app, name=name)
    return app


def _check_arguments() -> None:
    """Bytes that the locale cannot decode arrive as surrogates, which would match nothing in an index."""
    for number, argument in enumerate(sys.argv[1:], 1):
        if not any("\udc80" <= character <= "\udcff" for character in argument):
            continue
        if sys.getfilesystemencoding() == "ascii":  # The C locale names no encoding, and UTF-8 is the likely one.
            os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
        if not os.path.lexists(argument):
            raise OptionError(
                f"argument {number} is not {sys.getfilesystemencoding()} text; set LC_ALL to your terminal's locale"
            )


def _fill_closed_streams() -> None:
    """Reading a closed stdin and writing a closed stdout then fail as errors, and no file takes their numbers."""
    for name, mode, access in (("stdin", "r", os.O_WRONLY), ("stdout", "w", os.O_RDONLY), ("stderr", "w", os.O_WRONLY)):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode, encoding="utf-8"))


def _unwind(number: int, _: object) -> None:
    """Leaving by an exception removes unfinished files, but waits for a running sort. A second signal does not."""
    signal.signal(number, signal.SIG_DFL)
    sys.exit(128 + number)


def main() -> None:
    gc.set_threshold(200_000)  # Imports make many objects and no garbage.
    atexit.register(gc.freeze)  # Nor is there any to look for on the way out.
    _fill_closed_streams()
    # A locale that lacks a character shows its escape.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:  # nohup's choice stands.
            signal.signal(number, _unwind)
    try:
        try:
            _check_arguments()
            make_app("".join(sys.argv[1:2]))()
        finally:
            sys.stdout.flush()
    except SubstrindexError as error:
        note(f"substrindex: {error}")
        sys.exit(1)
    except MemoryError:
        note("substrindex: out of memory; free some, or use a smaller input")
        sys.exit(1)
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            note(f"substrindex: {error.filename or 'output'}: {error.strerror}")
        discard(sys.stdout)
        sys.exit(1)
