import os

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import lootwright as lw
from lootwright.errors import UsageError
from lootwright.files import decode, write_atomically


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


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and permissions")
def test_a_write_keeps_a_link_and_the_permissions(write, tmp_path):
    target = write("old", "real.json")
    target.chmod(0o600)
    (tmp_path / "link.json").symlink_to(target)
    write_atomically(tmp_path / "link.json", "new")
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link.json", "real.json"]


def test_a_read_only_file_is_left_alone(write, monkeypatch):
    path = write("old")
    path.chmod(0o444)
    if os.access(path, os.W_OK):  # root may write anything
        monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(UsageError, match="read-only"):
        write_atomically(path, "new")
    assert path.read_text() == "old"
