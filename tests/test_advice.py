import ast
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

import lootwright as lw
from lootwright.advice import Advice, SetOption, joined
from lootwright.formats.options import ReaderOptions

SOURCE = Path(lw.__file__).parent


def raised(work, *arguments, **options):
    """As another process gets it."""
    with pytest.raises(lw.LootwrightError) as caught:
        work(*arguments, **options)
    return pickle.loads(pickle.dumps(caught.value))


def options_spelled(source):
    """The reader options in its strings. A docstring is no message."""
    flags = "|".join(f"{name.removesuffix('s').replace('_', '-')}s?" for name in ReaderOptions._fields)
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    texts = [it.value for it in nodes if isinstance(it, ast.Constant) and it not in docstrings]
    return re.findall(rf"(?<![\w-])--(?:no-)?(?:{flags})(?![\w-])", "\n".join(map(str, texts)))


def test_only_the_command_spells_a_reader_option():
    assert options_spelled('"--die"\nfix = f"{x} (--no-links), --column A=item, --log-column"') == [
        "--no-links",
        "--column",
    ]
    files = [file for file in SOURCE.rglob("*.py") if not file.is_relative_to(SOURCE / "cli")]
    assert {str(file): found for file in files if (found := options_spelled(file.read_text("utf-8")))} == {}


def test_advice_keeps_both_wordings_when_it_is_joined_and_pickled():
    even = SetOption("even", True)
    advice = pickle.loads(pickle.dumps(joined(" ", ["Use", even, Advice("in a shell.", page="here.")])))
    assert advice == "Use --even in a shell."
    assert lw.remedies(advice) == [even] != [SetOption("even", False)]
    assert advice.page_parts == ("Use", " ", even, " ", "here.")


def test_an_unknown_name_can_be_renamed_or_declared(write):
    error = raised(lw.load, file := write("tables: {gems: {entries: [ruby]}, a: {entries: [{table: gemz}]}}"))
    assert (error.cause, error.fix) == ('table "a": there is no table "gemz"', 'Did you mean "gems"?')
    assert lw.remedies(error.fix) == [lw.Rename("gemz", "gems"), lw.Declare("table", "gemz")]
    assert (error.place[:2], error.table, error.reason) == ((str(file), 1), "a", 'there is no table "gemz"')


@pytest.mark.parametrize(
    ("value", "offset", "mended"),
    [
        ("lick", None, "luck"),
        ("lick it", None, "lick it"),
        ({"not": ["lick", "slick"]}, None, {"not": ["luck", "slick"]}),
        ("'lick' == slick + lick", 10, "'lick' == slick + luck"),
    ],
)
def test_a_rename_changes_only_that_name(value, offset, mended):
    assert lw.Rename("lick", "luck").applied(value, offset) == mended


def test_an_error_about_a_file_has_it_apart_from_its_reason(tmp_path):
    error = raised(lw.load, file := tmp_path / "a: b.yaml")
    assert (error.place.file, error.table) == (str(file), "")
    assert error.reason.startswith("cannot be read: ")
    assert error.cause == f"{file}: {error.reason}"
    assert (error.cause_within(file), error.cause_within("other.yaml")) == (error.reason, error.cause)


def test_a_failed_roll_has_its_table_and_line(write):
    deck = lw.load(write("inputs: {n: 1}\ntables:\n  'a: b': {entries: [{item: x, quantity: 1 / n}]}"))
    error = raised(deck.dealer(1).roll, "a: b", n=0)
    assert (error.table, error.place.line) == ("a: b", 3)
    assert error.cause == f'table "a: b": {error.reason}'


def test_applying_an_option_mends_the_call(write):
    deck, file = lw.Deck({"a": ["x"]}), write("mine", "notes.yaml")
    [option] = lw.remedies(raised(lw.save, deck, file).fix)
    lw.save(deck, file, **option.applied({}))
    assert list(lw.load(file).tables) == ["a"]


def test_errors_import_nothing_slow():
    code = "import sys, lootwright.errors; print(*{'dataclasses', 'inspect', 'difflib'} & sys.modules.keys())"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"
