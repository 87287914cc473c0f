"""Guesses all that the user has not said of a file's sheets, once, and gives it as a description."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from lootwright.advice import SetOption, remark
from lootwright.errors import DeckError, Place, Problem, UsageError, did_you_mean
from lootwright.formats.harvest import some_of
from lootwright.formats.options import ReaderOptions, Region
from lootwright.formats.sheets.description import SHARES, Description, rows_by_kind
from lootwright.formats.sheets.grid import Sheet
from lootwright.formats.sheets.guessing import odds
from lootwright.formats.sheets.guessing.guess import Guess
from lootwright.formats.sheets.guessing.regions import find_regions
from lootwright.formats.sheets.guessing.roles import alternative, is_guess

_FROM_OPTIONS = ("decimal", "out_of", "die", "pick", "even", "blank", "gaps", "overlaps")


def guess_description(name: str, sheets: Sequence[Sheet], options: ReaderOptions) -> Description:
    """Columns under one heading are judged together, wherever in the file they are."""
    if not (guesses := [Guess(sheet, region) for sheet, region in _regions(name, sheets, options)]):
        raise DeckError([Problem("there are no rows to make a table of", "Add one for each item.", Place(name))])
    matched = {key for each in guesses for key in each.known.matched}
    for key in (key for each in guesses for key in each.region.columns if key not in matched):
        known = [column.name for each in guesses for column in each.block.columns]
        raise UsageError.at(name, f'there is no column "{key}"', did_you_mean(key, known, "columns"))
    settled, kin = [each for each in guesses if each.parts], defaultdict[str, list[str]](list)
    for column in (column for each in settled for column in each.block.having(*SHARES)):
        kin[column.name] += column.cells
    decimals = {heading for heading, numbers in kin.items() if odds.are_decimals(numbers)}
    for each in settled:
        each.find_units(decimals)
    told = [*_roles_told(settled, options), *_find_dice(settled), *_find_picks(settled), *_idle(settled)]
    links = "none" if options.links is False else "marked" if any(map(Guess.drops_itself, settled)) else "names"
    questions = {(at, label): it for at, each in enumerate(guesses) for label, it in each.questions.items()}
    unsettled = {(at, column) for at, each in enumerate(guesses) for column in each.unsettled}
    return Description([each.described(links) for each in guesses], told, questions, unsettled)


def _regions(name: str, sheets: Sequence[Sheet], options: ReaderOptions) -> Iterator[tuple[Sheet, Region]]:
    """With names. What a region says outranks the options for the whole file, but for the kinds of its rows."""
    by_name, rows = {sheet.name: sheet for sheet in sheets}, defaultdict[str, dict[str, str]](dict)

    def sheet_named(title: str) -> Sheet:
        if title not in by_name:
            raise UsageError.at(name, f'there is no sheet "{title}"', did_you_mean(title, by_name, "sheets"))
        return by_name[title]

    for key, kind in options.rows.items():
        title, _, span = key.rpartition("!")
        if not title and sheets[1:]:
            raise UsageError.at(
                name, f"row {span} may be in any of its sheets", f"Write it as {sheets[0].name}!{span}."
            )
        if not rows_by_kind(sheet := sheet_named(title or sheets[0].name), {span: kind}):
            raise UsageError.at(name, f"there is nothing in row {key}", "Check the number.")
        rows[sheet.name][span] = kind
    for given in options.regions or [Region()]:
        shared = {key: getattr(options, key) for key in _FROM_OPTIONS if getattr(given, key) is None}
        for sheet in sheets if given.sheet is None else [sheet_named(given.sheet)]:
            own = rows[sheet.name]
            if given.is_laid_out and options.regions[1:] and own:  # each corrects only the regions that list its row
                listed = {row.number for row, _ in rows_by_kind(sheet, given.rows)}
                own = {str(row.number): kind for row, kind in rows_by_kind(sheet, own) if row.number in listed}
            region = given._replace(**shared, sheet=sheet.name if sheet.is_named else None, rows={**given.rows, **own})
            region = region._replace(columns={**options.columns, **given.columns})
            found = (
                [region] if given.is_laid_out else find_regions(sheet, region, options.header, not options.separator)
            )
            yield from ((sheet, it._replace(name=it.name or (None if found[1:] else sheet.name))) for it in found)


def _roles_told(guesses: list[Guess], options: ReaderOptions) -> Iterator[str]:
    """The roles of all the columns of a region, if any is a guess."""
    phrases, offers = [], []
    for each in guesses:
        block, region = each.block, each.region
        is_even = not (block.has_odds or region.even or each.found["pick"])
        is_headless = not (block.header or region.columns or options.header is False)
        if is_even or is_headless or any(is_guess(each.known, column) for column in block.columns):
            names = defaultdict(list)
            for column in block.columns:
                names[column.role].append(f'"{column.name:.40}"' if block.header else f"column {column.name}")
            phrases += [f"{some_of(listed, 4)} as {role}" for role, listed in names.items()]
            phrases += ["all rows as equally likely"] * is_even
            offers += [column.option(role) for column in block.columns if (role := alternative(each.known, column))]
            offers += [SetOption("pick", "all")] * (is_even and bool(block.having("quantity", "min", "table")))
    if phrases:
        ways = SetOption("columns", example="NAME=ROLE"), *[*dict.fromkeys(offers)][:2]
        yield remark(f"Read {some_of(phrases, 10)}", *ways)


def _find_dice(guesses: list[Guess]) -> Iterator[str]:
    if doubtful := [said for each in guesses for said in each.find_dice()]:
        yield remark(f"Rolls {some_of(doubtful, 3)}", SetOption("die", example="DICE"))


def _find_picks(guesses: list[Guess]) -> Iterator[str]:
    by_heading = defaultdict(list)
    for each in guesses:
        for heading, label, chances in each.open_picks():
            by_heading[heading].append((each, label, chances))
    tables, others = defaultdict(list), defaultdict[str, dict[str, None]](dict)
    for found in by_heading.values():
        for (each, label, _), chosen in zip(found, odds.picks([it for _, _, it in found]), strict=True):
            each.found["pick"][label] = chosen.pick
            if chosen.table:
                tables[chosen.why].append(chosen.table)
                others[chosen.why] |= dict.fromkeys(chosen.others)
    for said, names in tables.items():
        yield remark(f"The chances of {some_of(names, 3)} {said}", *(SetOption("pick", it) for it in others[said]))


def _idle(guesses: list[Guess]) -> Iterator[str]:
    """What the user gave for a table or a column that is not there, or that has no use for it."""
    maps = ((key, getattr(each.region, key), found) for each in guesses for key, found in each.found.items())
    idle = [
        f'{key} of "{it}"' for key, given, found in maps if isinstance(given, dict) for it in given if it not in found
    ]
    if any(each.region.pick for each in guesses) and not any(each.found["pick"] for each in guesses):
        idle.append("pick")
    if idle:
        yield f"Has no use for the {some_of(idle, 3)}."
