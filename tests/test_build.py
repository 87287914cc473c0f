import os
from importlib import import_module
from pathlib import Path

import lootwright as lw

SOURCE = Path(__file__).parent.parent / "src"


def test_every_hot_module_is_of_the_build_under_test():
    expected = os.environ.get("LOOTWRIGHT_EXPECT_BUILD", "compiled" if lw.COMPILED else "uncompiled")
    hot = [".".join(path.relative_to(SOURCE).with_suffix("").parts) for path in SOURCE.rglob("*.pxd")]
    assert {"uncompiled" if import_module(name).__file__.endswith(".py") else "compiled" for name in hot} == {expected}
    assert (expected == "compiled") == lw.COMPILED
