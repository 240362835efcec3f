"""The `serve` command."""

import os
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from substrindex.errors import missing_extra

from .options import DEFAULT_INDEX, open_index
from .output import note, say
from .verbs_build_commands import DEFAULT_STORE, LexiconEncodingOption


def serve(
    index: Annotated[
        Path | None, typer.Option("--index", "-i", metavar="FILE", help="The index, or verb store, to explore.")
    ] = None,
    verbs: Annotated[Path | None, typer.Option(metavar="FILE", help="A verb store to explore as well.")] = None,
    lexicon: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Review the verb store's proposals for this lexicon. Repeatable."),
    ] = None,
    encoding: LexiconEncodingOption = None,
    port: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=65535, help="By default 8765, or a free one if that is busy.")
    ] = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. Beyond this machine, nothing is encrypted.")
    ] = "127.0.0.1",
) -> None:
    """Explore an index, a verb store or both in the browser.

    With no file named, it opens whichever of substrindex.h5 and verbs.h5 exist.
    The printed address holds a secret token, new at each start unless SUBSTRINDEX_TOKEN sets it.

    Example: substrindex serve --port 8000
    """
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise missing_extra("serve", "explorer")
    import secrets

    import substrindex
    from substrindex.explorer import server
    from substrindex.explorer.app import create_app
    from substrindex.explorer.guard import is_loopback

    index, verbs = _files(index, verbs)
    # There is no flag for it, because every user of a machine can read a process's arguments.
    token = os.environ.get("SUBSTRINDEX_TOKEN") or secrets.token_hex(24)
    opened = open_index(index) if index else None, substrindex.verbs.open(verbs) if verbs else None
    app = create_app(*opened, host=host, token=token, lexicons=lexicon or (), encoding=encoding)
    with server.listen(host, port) as listener, suppress(KeyboardInterrupt):
        if not is_loopback(listener.getsockname()[0]):
            note("Nothing is encrypted: whoever can watch the network can read the token and the corpus.")
        if port is None and listener.getsockname()[1] != server.USUAL_PORT:
            note(f"Port {server.USUAL_PORT} is busy. The browser keeps each port's decisions apart.")
        note(f"Exploring {' and '.join(str(path) for path in (index, verbs) if path)}. Ctrl-C stops it.")
        say(server.address_of(listener, token))
        sys.stdout.flush()
        server.run(app, listener)


def _files(index: Path | None, verbs: Path | None) -> tuple[Path | None, Path | None]:
    from substrindex.store.reader import holds

    if index and not verbs and holds(index, "verbs"):
        return None, index
    if index or verbs:
        return index, verbs
    if not DEFAULT_STORE.exists():
        return DEFAULT_INDEX, None
    return DEFAULT_INDEX if DEFAULT_INDEX.exists() else None, DEFAULT_STORE
