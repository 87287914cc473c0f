import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import lootwright as lw
from lootwright.files import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@given(st.text("ab,1\n€×½§…“é剑меч★╔🗡", min_size=1))
@example("Item,Weight\n€5,4\n")
def test_unicode_is_never_garbled(encoding, text):
    assert decode(text.encode(encoding), "a.csv") == text


@pytest.mark.parametrize("text", ["½;4\r\n", "5×;4", "“Épée”;4", "Item;Weight\nfür €5;4"])
def test_windows_text(text):
    assert decode(text.encode("cp1252"), "a.csv") == text


def test_bytes_that_are_no_text():
    with pytest.raises(lw.LootwrightError, match="a.csv: not a text file"):  # noqa: RUF043
        decode(b"\x81\x8d\x90", "a.csv")
