"""What an install with no extras can do, and what it says of the rest."""

import subprocess
import sys

import pytest

ABSENT = ["cython", "Cython", "distributed", "matplotlib", "nicegui", "psycopg", "rich", "scipy", "sqlalchemy"]


def without(modules, *words, cwd):
    script = f"import sys; sys.modules.update(dict.fromkeys({modules})); from lootwright.cli import main; main()"
    return subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True, cwd=cwd, check=False)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("extra", "words"),
    [
        ("plot", ["odds", "lootwright:fantasy", "trap", "--plot", "a.png"]),
        ("sql", ["convert", "lootwright:fantasy", "a.db"]),
        ("sql", ["roll", "sqlite:///a.db"]),
        ("dask", ["simulate", "lootwright:fantasy", "trap", "--scheduler", "tcp://127.0.0.1:1"]),
        ("designer", ["design", "--no-browser"]),
    ],
)
def test_a_missing_extra_is_one_line(tmp_path, extra, words):
    result = without(ABSENT, *words, cwd=tmp_path)
    assert result.returncode == 2
    (line,) = result.stderr.splitlines()
    assert line.endswith(f'pip install "lootwright[{extra}]"')


@pytest.mark.slow
def test_rolling_needs_not_even_numpy_and_audit_no_extra(tmp_path):
    rolled = without(
        [*ABSENT, "numpy"], "roll", "lootwright:fantasy", "trap", "-n", "300", "--seed", "1", "--csv", cwd=tmp_path
    )
    (tmp_path / "log.csv").write_text(rolled.stdout, "utf-8")
    audited = without(ABSENT, "audit", "lootwright:fantasy", "log.csv", "trap", cwd=tmp_path)
    assert (rolled.returncode, audited.returncode) == (0, 0), rolled.stderr + audited.stderr
