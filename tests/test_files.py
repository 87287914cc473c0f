import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import lootwright as lw
from lootwright.files import decode
from lootwright.formats.sheets.files.text import decode_sheet


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@given(st.text("ab,1\n€×½§…“é剑меч★╔🗡", min_size=1))
@example("Item,Weight\n€5,4\n")
def test_unicode_is_never_garbled(encoding, text):
    assert decode(text.encode(encoding), "a.yaml") == decode_sheet(text.encode(encoding), "a.csv")[0] == text


@pytest.mark.parametrize("text", ["½;4\r\n", "5×;4", "“Épée”;4", "Item;Weight\nfür €5;4"])
def test_windows_text(text):
    assert decode(text.encode("cp1252"), "a.csv") == text


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Pierścień", "cp1250"), ("Кольцо", "cp1251"), ("鉄の剣", "cp932"), ("生命药水", "gb18030"), ("철광석", "cp949")],
)
def test_other_languages_are_read_in_sheets(name, encoding):
    data = (text := f"Item,Weight\n{name},3\n").encode(encoding)
    assert decode_sheet(data, "a.csv")[0] == text


@pytest.mark.parametrize("read", [decode, decode_sheet])
def test_bytes_that_are_no_text(read):
    with pytest.raises(lw.LootwrightError, match="a.csv: not a text file"):  # noqa: RUF043
        read(b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x81", "a.csv")
