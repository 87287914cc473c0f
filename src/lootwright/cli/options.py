"""The arguments and options that several commands share."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from lootwright import limits
from lootwright.cli import output
from lootwright.errors import UsageError
from lootwright.formats.addresses import shown_name
from lootwright.formats.harvest import unread
from lootwright.formats.loading import load_quietly
from lootwright.formats.options import CHOICES, ROLES, ROW_KINDS
from lootwright.tables import Deck
from lootwright.tables.inputs import typed_input
from lootwright.tables.variables import checked_variables

Command = Callable[..., Any]
_EXPLAINING = ("check", "convert", "describe")  # these give the reason for each table that could not be read


def read_pairs(option: str, given: tuple[str, ...], what: str, example: str) -> dict[str, str]:
    """From an option that is repeated, each time as NAME=WHAT. A name may have an equals sign of its own."""
    for each in given:
        if "=" not in each:
            raise UsageError(f'{option} "{each}" has no {what}', f"Write it as in {option} {example}.")
    return {name: value for name, _, value in (each.rpartition("=") for each in given)}


def _reader_option(*names: str, help: str, **settings: Any) -> Callable[[Command], Command]:
    """Only the help of `convert` and `describe` lists them: a message names the one that is needed."""
    return click.option(*names, help=help, hidden=True, **{"default": None, **settings})


def _reader_map(name: str, metavar: str, example: str, help: str) -> Callable[[Command], Command]:
    def read(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str] | None:
        return read_pairs(f"--{name}", given, metavar.partition("=")[2].lower(), example) or None

    return _reader_option(f"--{name}", f"{name}s", multiple=True, default=(), callback=read, metavar=metavar, help=help)


def _reader_choice(name: str, help: str) -> Callable[[Command], Command]:
    return _reader_option(f"--{name}", type=click.Choice(CHOICES[name], case_sensitive=False), help=help)


# Each is handed to load() under its name, if it is given.
READER_OPTIONS: dict[str, Callable[[Command], Command]] = {
    "columns": _reader_map(
        "column", "NAME=ROLE", "Odds=weight", f"What a column is. May be repeated. Roles: {', '.join(ROLES)}."
    ),
    "rows": _reader_map("row", "N=KIND", "7=ignore", f"What a row is. May be repeated. Kinds: {', '.join(ROW_KINDS)}."),
    "pick": _reader_choice("pick", "How the rows of a table of chances are picked."),
    "even": _reader_option("--even", is_flag=True, help="All rows are equally likely."),
    "blank": _reader_option("--blank", type=float, metavar="N", help="What a blank weight or chance means."),
    "out_of": _reader_option("--out-of", type=float, metavar="N", help="The chance that is certain, such as 10000."),
    "die": _reader_option("--die", metavar="DICE", help="The dice that the ranges are for, such as 2d10."),
    "gaps": _reader_choice("gaps", "What a total that no row has gives."),
    "overlaps": _reader_choice("overlaps", "Give every row that has the total."),
    "header": _reader_option("--header/--no-header", help="Whether the first row holds headings."),
    "links": _reader_option("--links/--no-links", help="Whether an item that names a table rolls it."),
    "decimal": _reader_choice("decimal", "The decimal mark."),
    "separator": _reader_choice("separator", "What separates the cells of a text file."),
    "encoding": _reader_option(
        "--encoding", metavar="NAME", help="The encoding of a sheet that is text, such as cp1251."
    ),
    "sheet": _reader_option("--sheet", metavar="NAME", help="Read only this sheet of a workbook."),
    "query": _reader_option("--query", metavar="SQL", help="Read the rows of this query as a sheet."),
    "base": _reader_option(
        "--base",
        multiple=True,
        default=(),
        metavar="PACK",
        help="A Minecraft pack that lies under FILE. May be repeated.",
    ),
}

seed_option = click.option("--seed", metavar="SEED", help="A number or text. The same seed gives the same results.")
max_states_option = click.option(
    "--max-states",
    type=click.IntRange(1),
    default=limits.ODDS_STATES,
    help="The budget for exact odds.",
)
set_option = click.option(
    "--set", "settings", multiple=True, metavar="NAME=VALUE", help="Give one of the deck's inputs. May be repeated."
)
var_option = click.option(
    "--var",
    multiple=True,
    metavar="NAME=N",
    expose_value=False,
    callback=lambda context, _, given: context.meta.update(var=given),
    help="Assign one of the deck's variables first. May be repeated.",
)


def variables_given(*decks: Deck) -> dict[str, int]:
    """By the command's --var."""
    known, values = {name: it for deck in decks for name, it in deck.variables.items()}, dict[str, Any]()
    for each in click.get_current_context().meta.get("var", ()):
        ((name, text),) = read_pairs("--var", (each,), "value", "gems=900").items()
        if (name := name.strip()) in values:
            raise UsageError(f"--var {name} was given more than once", "Keep one.")
        values[name] = int(text) if re.fullmatch(r"\s*[-+]?[0-9]{1,30}\s*", text) else text
    return checked_variables(known, values)


def with_reader_options(command: Command) -> Command:
    """The command gets those that were given as `reader_options`."""

    @wraps(command)
    def run(**options: Any) -> Any:
        given = {name: value for name in READER_OPTIONS if (value := options.pop(name)) not in (None, ())}
        return command(reader_options=given, **options)

    return _decorated(run, *READER_OPTIONS.values())


def show_reader_options(command: click.Command) -> None:
    for parameter in command.params:
        if isinstance(parameter, click.Option):
            parameter.hidden = False


def with_loader(command: Command) -> Command:
    """Adds the reader options. The command gets `load`, which takes a file's name."""

    @wraps(command)
    def run(reader_options: dict[str, Any], **options: Any) -> Any:
        explains = click.get_current_context().command.name in _EXPLAINING  # now, since a server loads in other threads

        def load(file: str) -> Deck:
            return note_reading(load_quietly(file, **reader_options), file, explains)

        return command(load=load, **options)

    return with_reader_options(run)


def with_deck(command: Command) -> Command:
    """Adds FILE. The command gets `deck`."""

    @wraps(command)
    def run(load: Callable[[str], Deck], file: str, **options: Any) -> Any:
        deck = load(file)
        return command(deck=deck.with_variables(**given) if (given := variables_given(deck)) else deck, **options)

    return click.argument("file")(with_loader(run))


def with_table(command: Command) -> Command:
    """Adds FILE, [TABLE], --set and --var. The command gets `deck`, the `table`'s full name, and `inputs`."""

    @wraps(command)
    def run(deck: Deck, table: str | None, settings: tuple[str, ...], **options: Any) -> Any:
        return command(deck=deck, table=deck.table_name(table), inputs=read_settings(deck, settings), **options)

    return with_deck(_decorated(run, click.argument("table", required=False), set_option, var_option))


def with_mix(command: Command) -> Command:
    """As with_table, but adds --mix. The command's `table` is a name, a mix, or None if neither was given."""

    @wraps(command)
    def run(deck: Deck, table: str | None, mix: tuple[str, ...], settings: tuple[str, ...], **options: Any) -> Any:
        if table is not None and mix:
            raise UsageError(f'table "{table}" and --mix were both given', f"Put it in the mix, as {table}=1.")
        rolled = _read_mix(mix) if mix else None if table is None else deck.table_name(table)
        return command(deck=deck, table=rolled, inputs=read_settings(deck, settings), **options)

    help = "In place of TABLE: so many rolls of several, as one roll. goblin=10,boss=1"
    option = click.option("--mix", multiple=True, metavar="TABLE=N,...", help=help)
    return with_deck(_decorated(run, click.argument("table", required=False), option, set_option, var_option))


def with_event(command: Command) -> Command:
    """Adds --event, --card and --given."""
    return _decorated(
        command,
        click.option("--event", metavar="CONDITION", help="\"count('life') and total('price') > 100\", say."),
        click.option("--card", metavar="NAME", help="The event must hold for one drop of this name, with its parts."),
        click.option("--given", metavar="CONDITION", help="Count only the results for which this holds."),
    )


def with_filters(command: Command) -> Command:
    """Adds --only and --exclude. The command gets each as a tuple, or None."""

    def option(name: str, help: str) -> Callable[[Command], Command]:
        return click.option(name, multiple=True, metavar="TAG", callback=lambda _, __, tags: tags or None, help=help)

    only = option("--only", "Keep only this tag or item. May be repeated.")
    return _decorated(command, only, option("--exclude", "Leave out this tag or item. May be repeated."))


def with_format(*formats: str) -> Callable[[Command], Command]:
    """Adds a flag for each, such as --json. The command gets `form`: one of them, or "text"."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**options: Any) -> Any:
            chosen = [name for name in formats if options.pop(f"as_{name}")]
            if len(chosen) > 1:
                raise UsageError(f"--{chosen[0]} and --{chosen[1]} were both given", "Choose one.")
            return command(form=chosen[0] if chosen else "text", **options)

        flags = [
            click.option(f"--{name}", f"as_{name}", is_flag=True, help=f"Print {name.upper()}.") for name in formats
        ]
        return _decorated(run, *flags)

    return decorate


def read_settings(deck: Deck, settings: tuple[str, ...]) -> dict[str, Any]:
    inputs: dict[str, Any] = {}
    for setting in settings:
        name, equals, text = setting.partition("=")
        if not equals:
            raise UsageError(f'--set "{setting}" has no value', "Write --set NAME=VALUE, as in --set level=20.")
        if name.strip() in deck.variables:
            raise UsageError(f'"{name.strip()}" is a variable, not an input', f"Write --var {setting.strip()}.")
        name, value = name.strip(), typed_input(deck.inputs, name.strip(), text)
        if inputs.setdefault(name, value) != value:
            raise UsageError(f"--set {name} was given more than once", "Keep one, or run the command once for each.")
    return inputs


def _read_mix(given: tuple[str, ...]) -> dict[str, int]:
    mix: dict[str, int] = {}
    for piece in [piece for each in given for piece in re.split(r"(?<=\d)\s*[,;]", each) if piece.strip()]:
        name, _, count = (part.strip() for part in piece.rpartition("="))
        if not (name and count.isdecimal() and len(count) < 20):
            fix = "Give each table a whole number of rolls, as in --mix goblin=10,boss=1."
            raise UsageError(f'--mix cannot read "{piece.strip()}"', fix)
        if name in mix:
            raise UsageError(f'table "{name}" is in the mix twice', "Add its rolls together.")
        mix[name] = int(count)
    return mix


def note_reading(deck: Deck, file: str, explains: bool = False) -> Deck:
    """Tells what the readers guessed, and what they could not read."""
    for source in deck.sources:
        if source.remarks:
            output.note(f"{source.name}: {' '.join(source.remarks)}")
    if not explains and (left_out := unread(deck)):
        output.note(f"{shown_name(file)}: {left_out} lootwright check says more.")
    return deck


def _decorated(command: Command, *decorators: Callable[[Command], Command]) -> Command:
    for decorator in reversed(decorators):
        command = decorator(command)
    return command
