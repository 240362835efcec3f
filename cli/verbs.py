"""The `verbs` commands. They import the library when they run, so that other commands start without it."""

import typer

from . import verbs_build_commands, verbs_query_commands
from .repetition import Command

app = typer.Typer(help="Co-cluster verbs with their case-marked nouns.", no_args_is_help=True)
for command in (
    verbs_build_commands.extract,
    verbs_build_commands.build,
    verbs_query_commands.query,
    verbs_query_commands.export,
    verbs_query_commands.evaluate,
    verbs_query_commands.suggest,
):
    app.command(cls=Command)(command)
