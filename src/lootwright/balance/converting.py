"""Writes a deck in a game's own format, once that has been read back with the same odds."""

from pathlib import Path
from tempfile import TemporaryDirectory

from lootwright.balance.equivalence import Unprovable, odds_difference
from lootwright.errors import LootwrightError, UsageError, did_you_mean
from lootwright.files import FilePath, file_name
from lootwright.formats.addresses import is_connection, shown_name
from lootwright.formats.drafts import Translation
from lootwright.formats.loading import as_deck, load_quietly
from lootwright.formats.registry import FORMATS, GAMES, module
from lootwright.formats.saving import warn_of_unreadable
from lootwright.tables import Deck


def convert(deck: Deck | FilePath, path: FilePath, *, to: str, force: bool = False) -> list[str]:
    """Write a deck as a "minecraft" data pack (a folder or a .zip), or as "foundry" roll tables (a .json).

    If anything in it does not fit that game, nothing is written. Gives what a user of the result should know.
    A file that holds something else, or that the deck was read from, is replaced only with `force`.
    """
    if to not in GAMES:
        raise UsageError(f'a deck cannot be converted to "{to}"', did_you_mean(to, GAMES, "games"))
    deck, name, writer = as_deck(deck), file_name(path), module(FORMATS[to].translator)
    if name == "-" or is_connection(name):
        raise UsageError.at(shown_name(name), "a game's tables are written to files", "Give a path.")
    if deck.variables:
        cause = f'nothing was written, since the deck has "variables", and {to.title()} has nothing like them'
        raise UsageError.at(name, cause, "Convert a deck that has only the tables which need none.")
    translation: Translation = writer.translate(deck, name)
    for data in (translation.data, *translation.older):
        if loss := _loss_in(translation._replace(data=data), deck):
            raise UsageError.at(name, f"nothing was written, since {loss}", "Simplify that table, or leave it out.")
    writer.write(translation, name, force, deck.files)
    warn_of_unreadable(deck)
    return list(translation.notes)


def _loss_in(translation: Translation, deck: Deck) -> str | None:
    with TemporaryDirectory() as folder:
        draft = Path(folder, f"draft{translation.suffix}")
        draft.write_bytes(translation.data)
        table, names = "", (translation.items, translation.inputs, translation.largest)
        try:
            again = load_quietly(draft)
            for table in deck.tables:
                if table in translation.tables or table in deck.top_tables:
                    twin = translation.tables.get(table, table)
                    if found := odds_difference(deck, table, again, twin, *names):
                        return found
        except Unprovable:
            return f'the odds of table "{table}" can only be estimated, so they cannot be compared'
        except LootwrightError as error:
            return f"it would not read back ({error.cause})"
    return None
