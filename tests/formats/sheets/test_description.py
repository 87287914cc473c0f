"""The description of a sheet: it says all of how the sheet is read, and every cell is used or named as left out."""

import csv
import io
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lootwright as lw
from lootwright.files import decode_sheet
from lootwright.formats.document import to_document
from lootwright.formats.options import ReaderOptions
from lootwright.formats.sheets.files.text import text_sheets
from lootwright.formats.sheets.files.workbooks import read_workbook
from lootwright.formats.sheets.grid import letter

FOLDERS = ("real/sheets", "faults/sheets", "faults/files")
MARK = "@"  # stands for a word that is nowhere else in the file
HEADINGS = (
    "Item Item Name Weight Weight Chance d6 Table Monster Qty Min Max Type Subtable Note Item1 Item2 Weight1 Weight2"
)
CELLS = st.sampled_from(
    [
        *[MARK] * 9,
        *["1", "2", "3", "6", "1-3", "4-6", "50%", "25%", "0.5", "-", "Total", "nothing"],
        "# @",
        "1 @",
        "@:",
        "",
        "",
        "",
    ]
)
ROWS = st.one_of(
    st.lists(CELLS, max_size=5),
    st.lists(st.sampled_from([*HEADINGS.split(), MARK, ""]), min_size=2, max_size=5),
    *[st.tuples(st.just(MARK), st.sampled_from(["1", "3", "50%"]), CELLS).map(list)] * 3,
)
HEADERS = st.sampled_from(
    [[], [["Item", "Weight", MARK]], [["Item", "Chance", "Table"]], [[MARK], ["Name", "d6", "Note"]]]
)
OPTIONS = st.sampled_from([{}, {}, {"even": True}, {"blank": 0}, {"die": "d3", "gaps": "nothing", "overlaps": "all"}])
KEYS = st.sampled_from(
    [*[MARK] * 5, *["item", "name", "weight", "chance", "drops", "loot", "items", "rolls", "count", "_note"]]
)
LEAVES = st.sampled_from([MARK, MARK, 1, 3, 50, 0.5, 0.25, True, None])
RECORD = st.fixed_dictionaries({"item": st.just(MARK), "weight": st.integers(1, 9)}, optional={MARK: LEAVES})
DOCUMENTS = st.recursive(
    LEAVES | st.lists(RECORD, min_size=1, max_size=2),
    lambda inner: st.lists(inner, max_size=3) | st.lists(st.tuples(KEYS, inner), min_size=1, max_size=4).map(tuple),
    max_leaves=10,
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("described")


def marked(text):
    words = (f"Z{letter(at).lower()}q" for at in range(10_000))
    return re.sub(MARK, lambda _: next(words), text)


def loaded(path, **options):
    """None, unless all of it could be read."""
    try:
        deck = lw.load(path, **options)
    except lw.LootwrightError:
        return None
    return None if deck.unreadable else deck


def is_read_the_same_by_its_description(path, deck):
    again = lw.load(path, **json.loads(json.dumps(deck.source.description)))
    guesses = [each for each in again.source.remarks if each.startswith(("Read ", "The chances", "Has no"))]
    return to_document(again) == to_document(deck) and not guesses


def lost_words(sheets, deck):
    """Found with no help from the reader: the words of a cell that are not in the deck, nor named as left out."""
    kept = json.dumps([to_document(deck), deck.source.description], ensure_ascii=False, default=str).casefold()
    named = " ".join(f"{each.place} {each.text}" for each in deck.source.left_out).casefold()
    known = set(re.findall(r"[^\W\d_]+", f"{kept} {named}"))
    words = {
        word for sheet in sheets for row in sheet.rows for word in re.findall(r"[^\W\d_]{3,}", " ".join(row.cells))
    }
    return {word.casefold() for word in words} - known


@settings(max_examples=600)
@given(HEADERS, st.lists(ROWS, min_size=1, max_size=6), OPTIONS)
def test_no_cell_of_a_generated_sheet_is_lost(folder, header, rows, options):
    csv.writer(text := io.StringIO()).writerows(header + rows)
    (path := folder / "loot.csv").write_text(marked(text.getvalue()), newline="")
    if deck := loaded(path, **options):
        lost = lost_words(text_sheets(marked(text.getvalue()), str(path), ReaderOptions()), deck)
        assert not [word for word in lost if re.fullmatch(r"z\w+q", word)]
        assert is_read_the_same_by_its_description(path, deck)


@settings(max_examples=400)
@given(DOCUMENTS)
def test_no_key_of_a_generated_document_is_lost(folder, pairs):
    def as_json(value):
        if isinstance(value, tuple):
            keys = {at if key == MARK else key: (key, each) for at, (key, each) in enumerate(value)}
            return "{" + ",".join(f'"{key}":{as_json(each)}' for key, each in keys.values()) + "}"
        return f"[{','.join(map(as_json, value))}]" if isinstance(value, list) else json.dumps(value)

    (path := folder / "loot.json").write_text(text := marked(as_json(pairs)))
    if (deck := loaded(path)) and getattr(deck.source, "description", None):
        assert lost_keys(json.loads(text), deck) == []
        assert is_read_the_same_by_its_description(path, deck)


def lost_keys(value, deck, pattern=r"Z\w+q"):
    """The marked words that are not in the deck, nor under a key that is named as left out, nor above a table."""
    kept = json.dumps([to_document(deck), deck.source.description], ensure_ascii=False, default=str)
    named = " ".join(f"{each.place} {each.text}" for each in deck.source.left_out)

    def lost(value, key):
        if f'"{key}"' in named:
            return []
        if isinstance(value, dict | list):
            inner = value.items() if isinstance(value, dict) else ((key, each) for each in value)
            return [word for name, each in inner for word in lost(each, name)]
        words = [each for each in (key, value) if re.fullmatch(pattern, str(each)) and each not in kept + named]
        return [] if words == [key] and isinstance(value, str) else words  # a key whose text names a table

    return lost(value, "[]")


def real_files(shared):
    return [path for folder in FOLDERS for path in sorted((shared / folder).iterdir())]


def test_real_files_are_read_the_same_by_their_descriptions(shared):
    decks = {path: deck for path in real_files(shared) if (deck := loaded(path) or loaded(path, even=True))}
    decks = {path: deck for path, deck in decks.items() if hasattr(deck.source, "description")}
    assert len(decks) > 45
    assert [path.name for path, deck in decks.items() if not is_read_the_same_by_its_description(path, deck)] == []


def test_no_word_of_a_real_file_is_lost(shared):
    grammar = {"roll", "times", "table", "twice", "dice", "nothing", "item", "magic", "once"}  # of a cell that rolls
    lost = {}
    for path in real_files(shared):
        if not hasattr((deck := loaded(path) or loaded(path, even=True)) and deck.source, "description"):
            continue
        if path.suffix == ".json":
            lost[path.name] = set(lost_keys(json.loads(path.read_text()), deck, r"[^\W\d]\w+"))
        elif path.suffix == ".xlsx":
            lost[path.name] = lost_words(read_workbook(str(path), None), deck) - grammar
        elif path.suffix in (".csv", ".tsv", ".txt", ".md"):
            text = decode_sheet(path.read_bytes(), str(path))[0]
            lost[path.name] = lost_words(text_sheets(text, str(path), ReaderOptions()), deck) - grammar
    assert len(lost) > 40
    assert {name: words for name, words in lost.items() if words} == {}


@pytest.mark.parametrize(
    ("text", "options", "left_out"),
    [
        ("Loot / Item,Weight / Axe,3 / Total,3", {}, [("row 1", "title", False), ("row 4", "total", False)]),
        ("Item,Weight / Axe,3 / # Bow,1 / # by hand", {}, [("row 3", "comment", True), ("row 4", "comment", False)]),
        ("d6,Item / 1-4,Axe / 5-6,Bow", {"die": "d4"}, [("row 3", "unused", True)]),
        ("Item,Weight,Price / Axe,3,9", {"columns": {"Price": "ignore"}}, [("C2", "ignore", False)]),
        ("Item,Weight / Axe,3 / Bow,1", {"rows": {3: "ignore"}}, [("row 3", "ignore", True)]),
        (
            "Item,Weight / Axe,3 / Bow,1",
            {"regions": [{"rows": {1: "header", 2: "entry"}}]},
            [("row 3", "unused", True)],
        ),
    ],
)
def test_what_is_left_out_is_named_with_its_reason(sheet, text, options, left_out):
    source = sheet(text, **options).source
    assert [(each.place, each.reason, each.may_matter) for each in source.left_out] == left_out
    assert any("Left out" in each for each in source.remarks) == any(each[2] for each in left_out)


def test_a_list_in_the_prose_of_a_note_is_named(sheet):
    deck = sheet("|d2|Find| / |-|-| / |1-2|Axe| /  / - a note / - another", "a.md")
    assert deck.source.remarks == ["Left out line 5, line 6."]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Item,Weight / Axe,3 / Total,1", {3: "entry"}),
        ("Made,2024 / Ding,Menge / Axe,3 / Total,1", {2: "header", 4: "entry"}),
        ("Item,Weight / Axe,3 / see,below / and,here / Total,1", {"3-4": "ignore", 5: "entry"}),
    ],
)
def test_an_option_corrects_the_kind_of_a_row(write, text, rows):
    path = write(text.replace(" / ", "\n"), "loot.csv")
    deck = lw.load(path, rows=rows, columns={"B": "weight"})
    assert deck.odds()["Total"].chance == 0.25
    assert is_read_the_same_by_its_description(path, deck)


def test_a_description_is_printed_and_kept_in_a_deck(run, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("Kraut;Häufig: ja;1.0\nNessel;60%;a\nGarbe;38%;b\n", "herbs.csv")
    told = run("describe", "herbs.csv", "--pick", "one", "--column", "B=chance", "--header")
    deck = write(f"include:\n{told.stdout}")
    assert lw.load(deck).odds()["Nessel"].chance == pytest.approx(60 / 98)
    assert run("odds", deck).stderr == ""
    assert json.loads(run("describe", "herbs.csv", "--json", "--header").stdout)["options"] == lw.describe(
        "herbs.csv", header=True
    )

    write("Kraut;Häufig: ja;1.0\nNessel;60%;a\nGarbe;38%;b\nMond;2%;c\n", "herbs.csv")
    assert lw.load(deck).odds()["Mond"].chance == pytest.approx(0.02)
    write("Kraut;Oft;1.0\nNessel;60%;a\n", "herbs.csv")
    with pytest.raises(lw.DeckError, match='there is no column "Häufig: ja"'):
        lw.load(deck)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("deck.yaml", "include: [{file: herbs.csv, columns: {Commonness: weight}, blank: 0, links: false}]"),
        ("deck.yaml", "include: {file: herbs.csv, columns: {B: weight}, blank: 0}"),
        ("deck.json", '{"include": [{"file": "herbs.csv", "columns": {"B": "weight"}, "blank": 0}]}'),
        ("deck.toml", 'include = [{file = "herbs.csv", columns = {B = "weight"}, blank = 0}]'),
    ],
)
def test_an_include_has_options_of_its_own(write, name, text):
    write("Herb,Commonness\nNettle,3\nYarrow,1\nRue,\n", "herbs.csv")
    assert lw.load(write(text, name), blank=4).odds()["Nettle"].chance == 0.75


@pytest.mark.parametrize(
    ("include", "message"),
    [
        ("{columns: {B: weight}}", "names no file"),
        ("{file: herbs.csv, colums: {B: weight}}", 'Did you mean "columns"'),
        ("{file: herbs.csv, even: maybe}", "even cannot be"),
        ("{file: herbs.csv, rows: {top: header}}", 'a row cannot be "top"'),
        ("{file: herbs.csv, regions: [{pik: one}]}", 'Did you mean "pick"'),
        ("{file: herbs.csv, regions: [{sheet: other}]}", 'there is no sheet "other"'),
        ("{file: herbs.csv, regions: [{span: 1-3}]}", "a span cannot be"),
        ("{file: herbs.csv, regions: 3}", "must be in a map"),
        ("{file: herbs.csv, query: select 1}", "has no use"),
        ('{file: "lootwright:fantasy", even: true}', "takes no options"),
    ],
)
def test_a_wrong_option_of_an_include_is_shown_there(write, include, message):
    write("Herb,Weight\nNettle,3\n", "herbs.csv")
    with pytest.raises(lw.DeckError, match=r"\.yaml:2:") as error:
        lw.load(write(f"include:\n- {include}"))
    assert message in str(error.value)


def test_a_deck_has_no_description(write):
    with pytest.raises(lw.UsageError, match="leaves nothing to guess"):
        lw.describe(write("tables: {chest: {entries: [axe]}}"))


@pytest.mark.parametrize(
    ("before", "after", "item", "chance"),
    [
        ("Monster,Item,Chance / orc,a,60% / orc,b,40%", "{} / bat,c,5% / bat,d,1%", "c", 0.05),
        ("Monster,Item,Chance / orc,a,60% / orc,b,10%", "{} / bat,c,50% / bat,c,50%", "c", 1),
        ("Table,Roll,Item / orc,1-3,a / orc,4-6,b", "{} / bat,1-2,c / bat,3-20,d", "c", 0.1),
        ("Table,Item,Weight / bat,a,6 / bat,c,4", "{} / # bat,old,10", "c", 0.4),
        ("Table,Item,Weight / bat,a,6 / bat,c,4", "{} / bat,Total,10", "c", 0.4),
    ],
)
def test_a_kept_description_does_not_hold_for_what_is_added(sheet, before, after, item, chance):
    kept = sheet(before).source.description
    assert sheet(after.format(before), **kept).odds("bat")[item].chance == pytest.approx(chance)


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ("Item,Chance / a,60% / b,40%", "Item,Chance / a,60% / b,40% / c,50%", "add up to 150%"),
        ("Roll,Item / 1-3,a / 4-6,b", "Roll,Item / 1-3,a / 4-10,b", "cannot roll all of 4-10"),
        ("Item,Weight / a,6 / b,4 / Total,10", "Item,Weight / a,6 / b,4 / c,10", 'row 4 ("c | 10")'),
        ("Item,Weight / string,int / a,6 / b,4", "Item,Weight / a,6 / b,4", 'row 2 ("a | 6")'),
        ("Item,Weight / a,6 / Item,Weight / b,4", "Item,Weight / a,6 / b,4 / c,1", 'row 3 ("b | 4")'),
        ("Orc: / a / b /  / Bat: / c / d", "Orc: / a / b /  / Bat: / c / d / Rat: / e", '"Rat:"'),
        ("Monster,Item,Chance / orc,a,60% / bat,b,10%", "Monster,Item,Chance / ork,a,60% / bat,b,10%", 'pick of "orc"'),
        ("Item,Weight / b,6 / c,1", "Item,Weight / b,6 / Soma,4 / c,1", '"Soma | 4"'),
    ],
)
def test_a_sheet_that_no_longer_fits_its_description_says_so(sheet, before, after, said):
    kept = sheet(before).source.description
    try:
        told = " ".join(sheet(after, **kept).source.remarks)
    except lw.DeckError as error:
        told = str(error)
    assert said in told


def test_a_question_stays_open_in_a_description(sheet):
    text = "Orc / Item,Weight / a,60 / b,40 /  / Bat / Item,Chance (%) / c,1"
    assert list(sheet(text, **sheet(text).source.description).unreadable) == ["Bat"]


def test_a_row_is_named_with_its_sheet(sheet):
    text = (
        "{orc: [{item: a, weight: 1}, {item: b, weight: x}], bat: [{item: c, weight: 1}, {item: d, weight: 1}], hp: 3}"
    )
    *_, way = lw.remedies(sheet(text, "a.yaml").unreadable["orc"].fix)
    deck = sheet(text, "a.yaml", **way.applied({"columns": {"hp": "ignore"}}))
    assert (list(deck.odds("orc")), list(deck.odds("bat"))) == (["a"], ["c", "d"])
    assert '"hp"' not in " ".join(sheet(text, "a.yaml", **deck.source.description).source.remarks)
    with pytest.raises(lw.UsageError, match="orc!2"):
        sheet(text, "a.yaml", rows={2: "ignore"})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rows": {99: "ignore"}}, "nothing in row 99"),
        ({"out_of": True}, "out_of cannot be"),
        ({"regions": [{"span": "A:B"}]}, "must list its rows"),
    ],
)
def test_an_option_that_cannot_hold_is_refused(sheet, options, message):
    with pytest.raises(lw.UsageError, match=message):
        sheet("Item,Chance / a,50 / b,20", **options)
