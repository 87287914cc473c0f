"""The lootwright command. Each subcommand is `command` in the module of its name, imported when it is run."""

import errno
import gc
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from lootwright import __version__
from lootwright.errors import LootwrightError, UsageError, did_you_mean, printable

COMMANDS = [
    "new",
    "roll",
    "odds",
    "sources",
    "simulate",
    "check",
    "diff",
    "tune",
    "audit",
    "cards",
    "describe",
    "convert",
    "export",
    "dungeon",
    "tiles",
    "design",
    "serve",
]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f'there is no command "{cmd_name}". {did_you_mean(cmd_name, COMMANDS, "commands")}')
        command: click.Command = import_module(f"lootwright.cli.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, words = super().resolve_command(ctx, args)
        if command is not None and not ctx.resilient_parsing:
            _refuse_repeats(command, words)
        return name, command, words

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _plain_failures():  # --help and --version print from here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _plain_failures(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: click.echo(printable(str(message)), err=True)
            return super().invoke(ctx)


def _refuse_repeats(command: click.Command, words: list[str]) -> None:
    """click would take the last value of an option, and drop the others without a word."""
    _, _, given = command.make_parser(click.Context(command, resilient_parsing=True)).parse_args(list(words))
    for option in given:
        if isinstance(option, click.Option) and not (option.multiple or option.is_flag) and given.count(option) > 1:
            raise UsageError(
                f"{option.opts[0]} was given more than once", "Keep one, or run the command once for each."
            )


@contextmanager
def _plain_failures() -> Iterator[None]:
    """Every failure that is not a bug ends here, as one message and a status."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except LootwrightError as error:
        _stop(2, str(error))
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:  # it quotes the words that it could not place
        from lootwright.formats.addresses import shown_name

        raise click.UsageError(shown_name(error.format_message()), error.ctx) from None
    except KeyboardInterrupt:
        _stop(130, "Interrupted.")
    except MemoryError:
        _stop(2, "Out of memory.\nAsk for less at once.")
    except OSError as error:
        _discard_output()
        if _is_closed_pipe(error):  # the reader has all that it wants, but a failed check still failed
            _stop(getattr(error.__context__, "exit_code", 0), "")
        _stop(2, f"{error.filename or 'the output'}: {error.strerror or error}")


def _is_closed_pipe(error: OSError) -> bool:
    is_so_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or is_so_on_windows


def _stop(status: int, message: str) -> None:
    if message:
        click.echo("\n".join(map(printable, message.split("\n"))), err=True)
    raise click.exceptions.Exit(status)


def _discard_output() -> None:
    """Or Python would try to flush it again as it exits, and complain."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def _show_version(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        from lootwright.sampling import COMPILED

        click.echo(f"lootwright {__version__} ({'compiled' if COMPILED else 'uncompiled'})")
        ctx.exit()


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option(
    "--version", is_flag=True, is_eager=True, expose_value=False, callback=_show_version, help="Show the version."
)
def lootwright() -> None:
    """Roll loot tables, see their exact odds, and dig dungeons stocked from them.

    FILE is a deck in any format that lootwright reads, or lootwright:fantasy or lootwright:scifi.
    """


def main() -> None:
    sys.stdout, sys.stderr = (each or open(os.devnull, "w") for each in (sys.stdout, sys.stderr))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # files and pipes get UTF-8 on every platform
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    if sys.platform == "win32":
        from colorama import just_fix_windows_console

        just_fix_windows_console()  # or an older console prints the codes of colours
    gc.set_threshold(50_000)  # a command makes many objects and few cycles
    try:
        lootwright(prog_name="lootwright", windows_expand_args=False)  # a password may have $, % or *
    finally:
        gc.freeze()  # spares the last collection, which takes as long as a small roll's whole work
