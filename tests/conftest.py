import os
import shutil
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, is_hypothesis_test, settings

SHARED = Path(__file__).parent.parent.parent / "shared"

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.register_profile("long", settings.get_profile("seeded"), max_examples=4_000)
settings.load_profile("seeded")

# A background job ignores Ctrl-C, and so would the commands that the tests start and interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_itemcollected(item):
    """A test is slow, with no need of a mark, if it runs another program or the designer, or searches for cases."""
    if {"program", "serve"} & set(item.fixturenames) or is_hypothesis_test(item.obj):
        item.add_marker(pytest.mark.slow)


def lacking(what):
    """The test skips, unless LOOTWRIGHT_REQUIRE_TOOLS is set."""
    (pytest.fail if os.environ.get("LOOTWRIGHT_REQUIRE_TOOLS") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's tables, which is not part of the project."""
    if not (SHARED / "real").is_dir():
        lacking("the outside data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def program():
    """Finds a program, or gives the test up."""

    def find(name, folders=None):
        path = shutil.which(name) or (folders and shutil.which(name, path=os.pathsep.join(map(str, folders))))
        if not path:
            lacking(name)
        return path

    return find


@pytest.fixture
def write(tmp_path):
    """Writes a file in the test's own folder, and gives its path."""

    def write_file(text, name="deck.yaml"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write_file


@pytest.fixture
def run():
    """Runs the command in this process. The result has exit_code, stdout and stderr."""
    from click.testing import CliRunner

    from lootwright.cli import lootwright

    return lambda *words: CliRunner().invoke(lootwright, [str(word) for word in words], catch_exceptions=False)
