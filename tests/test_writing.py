import os
import subprocess
import sys

import pytest

from lootwright.errors import UsageError
from lootwright.writing import write_atomically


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


KILLED = """
import os, signal, sys
from lootwright.writing import write_atomically
os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)
write_atomically(sys.argv[1], "new")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs files that have no name")
def test_a_kill_leaves_no_draft(write, tmp_path):
    path = write("old")
    assert subprocess.run([sys.executable, "-c", KILLED, path], check=False).returncode == -9
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, "old")]


@pytest.mark.parametrize("has_unnamed_files", [True, False])
def test_an_abandoned_draft_is_cleared_and_one_in_use_is_not(write, tmp_path, monkeypatch, has_unnamed_files):
    if not has_unnamed_files:
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    os.utime(write("half", ".a.json.0.tmp"), (0, 0))
    write("another writer's", ".a.json.1.tmp")
    write_atomically(tmp_path / "a.json", "new")
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {
        "a.json": "new",
        ".a.json.1.tmp": "another writer's",
    }
