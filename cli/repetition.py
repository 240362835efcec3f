"""Refuses an option that names one thing and is given twice, where the parser would drop the first in silence."""

from typing import Any

from typer.core import TyperCommand

from substrindex.errors import OptionError


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given: list[Any] = self.make_parser(ctx).parse_args(list(args))[2]
        for option in given:
            # A later number overrides an earlier one, as users of aliases expect, and drops no input.
            if given.count(option) > 1 and not option.multiple and option.type.name in ("path", "text", "str"):
                raise OptionError(
                    f"{option.opts[0]} is given {given.count(option)} times, and takes one value; give one"
                )
        return super().parse_args(ctx, args)
