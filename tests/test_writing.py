import os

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
