"""What differs on Windows."""

import ctypes
import os
import subprocess
import sys
from threading import Timer

import pytest

import lootwright as lw
from lootwright import writing

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


def test_a_write_waits_for_a_program_that_has_the_file_open(write):
    with open(path := write("old"), "rb") as held:
        Timer(0.3, held.close).start()
        writing.write_atomically(path, "new")
    assert path.read_text() == "new"


def test_a_file_that_stays_open_is_left_whole(write, tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "_PAUSES", [0.01])
    with open(path := write("old"), "rb"), pytest.raises(lw.UsageError, match="Close any program"):
        writing.write_atomically(path, "new")
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, "old")]


def test_a_closed_pipe_is_no_error():
    words = [sys.executable, "-m", "lootwright", "roll", "lootwright:fantasy", "trap", "-n", "100000", "--seed", "1"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as command:
        command.stdout.readline()
        command.stdout.close()
        assert (command.stderr.read(), command.wait()) == (b"", 0)


def test_a_packs_folder_is_not_made_inside_a_private_one(tmp_path, monkeypatch):
    """Python gives a folder of mode 700 an access list for its owner alone, which all that is made in it keeps."""
    made, mkdir = [], os.mkdir
    monkeypatch.setattr(os, "mkdir", lambda path, mode=0o777: (made.append((str(path), mode)), mkdir(path, mode)))
    lw.convert(lw.Deck({"t": ["a"]}), tmp_path / "pack", to="minecraft")
    assert {mode for path, mode in made if path.startswith(str(tmp_path))} == {0o777}


@pytest.mark.parametrize("name", ["Game.cs", "game.mjs"])
def test_code_is_exported_though_file_names_ignore_case(tmp_path, name):
    lw.export_code(lw.Deck({"t": ["a"]}), tmp_path / name)
    assert "Dealer" in (tmp_path / name).read_text("utf-8")


def access_list(path):
    security, descriptor = ctypes.WinDLL("advapi32"), ctypes.create_string_buffer(2**16)
    assert security.GetFileSecurityW(str(path), 4, descriptor, len(descriptor), ctypes.byref(ctypes.c_ulong()))
    text = ctypes.c_wchar_p()
    security.ConvertSecurityDescriptorToStringSecurityDescriptorW(descriptor, 1, 4, ctypes.byref(text), None)
    return text.value


def test_a_store_and_its_side_files_are_private(tmp_path):
    with lw.Store(lw.Deck({"t": ["a"]}), tmp_path / "players.db") as store:
        store.roll("ann")
        lists = [access_list(path) for path in tmp_path.iterdir()]
    assert len(lists) == 3
    assert [each for each in lists if any(f";{others})" in each for others in ("WD", "BU", "AU"))] == []
