import pytest

import lootwright as lw
from tests.formats.minecraft.packs import table, written


@pytest.fixture
def pack(tmp_path):
    """Loads a pack of these pools as the table "t", and other files by their paths."""

    def load(*pools, files=None):
        return lw.load(written(tmp_path / "pack", {"loot_table/t": table(*pools), **(files or {})}, meta="{}"))

    return load
