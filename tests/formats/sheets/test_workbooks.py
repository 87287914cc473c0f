import datetime
import io
import re
import zipfile
from fractions import Fraction as F

import openpyxl
import pytest

import lootwright as lw
from lootwright import limits
from lootwright.errors import UsageError


def xlsx(percent_column=None, shown="0.0%", merge=(), hide=(), **sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        page = workbook.create_sheet(name)
        for row in rows:
            page.append(row)
        for cell in page[percent_column] if percent_column else ():
            cell.number_format = shown
        for cells in merge:
            page.merge_cells(cells)
        for row in hide:
            page.row_dimensions[row].hidden = True
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def ods(rows):
    spaces = " ".join(
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"' for each in ("office", "table", "text")
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="Chest">'
            f"{rows}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()


def ods_row(*values, times=1, across=1):
    cells = "".join(
        f'<table:table-cell table:number-columns-repeated="{across}" '
        + (
            f'office:value-type="string"><text:p>{each}</text:p>'
            if isinstance(each, str)
            else f'office:value-type="float" office:value="{each}">'
        )
        + "</table:table-cell>"
        for each in values
    )
    return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'


def test_a_table_for_each_sheet(sheet, shares):
    book = xlsx(
        Readme=[["Edit the other sheets"]],
        Chest=[[], [None, "Item", "Weight"], [None, "Gems", 0.1 + 0.2], [None, 7, 0.9]],
        Gems=[["d4", "Gem"], ["1-3", "Garnet"], [4, "Opal"]],
    )
    deck = sheet(book, "loot.xlsx")
    assert {name: shares(deck, name) for name in deck.tables} == {
        "Chest": {"@Gems": F(1, 4), "7": F(3, 4)},
        "Gems": {"Garnet": F(3, 4), "Opal": F(1, 4)},
    }
    assert list(sheet(book, "loot.XLSX", sheet="gems").tables) == ["Gems"]
    with pytest.raises(UsageError, match='Did you mean "Gems"'):
        sheet(book, "loot.xlsx", sheet="Gem")


def test_ods_with_the_empty_rows_that_libreoffice_adds(sheet, shares):
    filler = '<table:table-row table:number-rows-repeated="1048000">'
    filler += '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>'
    deck = sheet(
        ods(ods_row("Item", "Weight") + ods_row("Sword", 1.5, times=2) + ods_row("Shield", 1) + filler), "a.ods"
    )
    assert shares(deck, "Chest") == {"Sword": F(3, 4), "Shield": F(1, 4)}


def test_a_percent_that_is_stored_as_a_fraction(sheet, shares):
    assert shares(sheet(xlsx("B", Sheet1=[["Item", "Chance %"], ["a", 0.75], ["b", 0.25]]), "a.xlsx"), "a")["a"] == F(
        3, 4
    )
    rows = [["Item", "Chance %"], ["a", 0.5], ["b", 0.25]]
    assert shares(sheet(xlsx(S=rows), "a.xlsx"))["a"] == F(1, 200)
    assert shares(sheet(xlsx("B", S=rows), "a.xlsx"))["a"] == F(1, 2)


@pytest.mark.parametrize("shown", ['0.00"%"', r"0.0\%", '0.0" %"'])
def test_a_percent_sign_that_is_only_shown(sheet, shares, shown):
    assert shares(sheet(xlsx("B", shown, S=[["Item", "Chance"], ["a", 0.2], ["b", 0.1]]), "a.xlsx"))["a"] == F(1, 500)


def test_a_merged_cell_holds_for_each_of_its_rows(sheet):
    rows = [["Item", "Weight", "Qty"], ["a", 2, 1], ["b", None, 6], ["c", 1, None]]
    odds = sheet(xlsx(merge=["B2:B3", "C3:C4"], S=rows), "a.xlsx").odds()
    assert [odds[name].mean for name in "abc"] == pytest.approx([0.4, 2.4, 1.2])


def test_a_row_that_is_two_high_counts_once(sheet, shares):
    rows = [["Item", "Weight", "Note"], ["a", 1, "sharp"], [], ["b", 1]]
    assert shares(sheet(xlsx(merge=["A2:A3", "B2:B3"], S=rows), "a.xlsx"))["a"] == F(1, 2)
    rows[2] = [None, None, "and heavy"]
    with pytest.raises(lw.DeckError, match="row 3 is merged"):
        sheet(xlsx(merge=["A2:A3", "B2:B3"], S=rows), "a.xlsx")


def test_a_hidden_row_counts_and_is_mentioned(sheet, shares):
    deck = sheet(xlsx(hide=[3, 9], S=[["Item", "Weight"], ["a", 1], ["b", 3]]), "a.xlsx")
    assert shares(deck)["b"] == F(3, 4)
    assert deck.source.remarks == ['Hidden rows count like the others: 3 of "S".']


def test_ods_as_it_is_shown(sheet, shares):
    def row(name, cell, keys=""):
        return ods_row(name).replace("</table:table-row>", f"{cell}</table:table-row>").replace("row ", f"row {keys} ")

    cell = '<table:table-cell office:value-type="{}" office:value="0.2" {}><text:p>{}%</text:p></table:table-cell>'
    rows = [
        ods_row("Item", "Chance %"),
        row("a", cell.format("percentage", 'table:number-rows-spanned="2"', 20)),
        row("b", "<table:covered-table-cell/>"),
        row("c", cell.format("float", "", 0.2), 'table:visibility="collapse"'),
    ]
    deck = sheet(ods("".join(rows)), "a.ods")
    assert shares(deck) == {"a": F(1, 5), "b": F(1, 5), "c": F(1, 500)}
    assert deck.source.remarks[0] == 'Hidden rows count like the others: 4 of "Chest".'


@pytest.mark.parametrize(
    ("cell", "message"),
    [(datetime.date(2024, 1, 5), "turns 1-5 into a date"), ("#REF!", '"#REF!"')],
)
def test_a_cell_that_lost_its_value(sheet, cell, message):
    with pytest.raises(lw.DeckError, match=rf"a.xlsx\[S\]:2: .*{message}"):
        sheet(xlsx(S=[["d6", "Item"], [cell, "Dust"], [6, "Gem"]]), "a.xlsx")


def test_a_far_cell_is_refused_before_the_space_is_filled(sheet):
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["XFD1048576"] = "x"
    workbook.save(file := io.BytesIO())
    with pytest.raises(UsageError, match="limit of 2,000,000 cells"):
        sheet(file.getvalue(), "a.xlsx")
    with pytest.raises(UsageError, match="limit of 2,000,000 cells"):
        sheet(ods(ods_row("x", times=1_000_000, across=1_000)), "a.ods")


def test_text_that_is_repeated_counts_each_time(sheet, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 2**20)
    with pytest.raises(UsageError, match="unpacks to more than the limit of 1 MB"):
        sheet(xlsx(S=[["x" * 30_000]] * 50), "a.xlsx")
    with pytest.raises(UsageError, match="unpacks to more than the limit of 1 MB"):
        sheet(ods(ods_row("x" * 30_000, times=50)), "a.ods")


@pytest.mark.parametrize("content", [b"", b"Item,Weight", xlsx(S=[["a"]])[:-30], ods("<table:table-row>")])
def test_a_damaged_workbook(sheet, content):
    with pytest.raises(UsageError, match=r"a\.xlsx: damaged"):
        sheet(content, "a.xlsx")


def with_saved_value(value, recalculates):
    """A workbook whose C2 is a formula with this saved value."""
    source = zipfile.ZipFile(io.BytesIO(xlsx(S=[["Item", "Weight", "Qty"], ["a", 1, "=2*5"], ["b", 1, 3]])))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name in source.namelist():
            part = re.sub(rb"</f>(<v ?/>|<v></v>)", b"</f><v>%s</v>" % value, source.read(name))
            archive.writestr(name, part if recalculates else part.replace(b'fullCalcOnLoad="1"', b""))
    return file.getvalue()


def test_a_formula_needs_a_calculated_value(sheet):
    assert sheet(with_saved_value(b"10", True), "a.xlsx").odds()["a"].mean == 5
    assert sheet(with_saved_value(b"0", False), "a.xlsx").odds()["a"].mean == 0
    for value, recalculates in [(b"", False), (b"0", True)]:
        with pytest.raises(UsageError, match="cell C2 has never been calculated"):
            sheet(with_saved_value(value, recalculates), "a.xlsx")


def test_a_sheet_called_notes_is_read_if_it_has_a_table(sheet):
    loot = [["Item", "Weight"], ["Notes", 1], ["Gem", 1]]
    deck = sheet(xlsx(Loot=loot, Notes=[["d2", "Result"], [1, "Diary"], [2, "Map"]]), "a.xlsx")
    assert deck.odds("Loot")["Diary"].chance == 0.25
