"""The manual's examples run, and print what the manual shows.

A page's blocks run in order, in a folder with a copy of examples/. `python` and `pycon` blocks share one
namespace. `console` blocks run commands. A block whose first line is a comment with a file's name is saved there.
"""

import doctest
import importlib
import pkgutil
import re
import shlex
import shutil
from pathlib import Path

import pytest

import lootwright as lw
from lootwright import limits

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.mark.slow
@every_page
def test_examples(page, run, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "manual"}
    for kind, text in re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text("utf-8"), re.DOTALL | re.MULTILINE):
        if named := re.match(r"# (\S+\.(?:yaml|toml))\n", text):
            Path(named[1]).write_text(text, "utf-8")
        elif kind == "yaml" and re.search("^tables:", text, re.MULTILINE):
            Path("shown.yaml").write_text(text, "utf-8")
            assert lw.load("shown.yaml").tables
        elif kind == "python":
            exec(compile(text, page.name, "exec"), names)
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, page.name, 0)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
            names = test.globs
        elif kind == "console":
            for step in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                check_command(run, *step.split("\n", 1))


def check_command(run, line, shown):
    program, *words = shlex.split(line, comments=True)
    if program == "cat":
        printed = Path(*words).read_text("utf-8")
    else:
        assert program == "lootwright"
        target = words[-1] if words[-2:-1] == [">"] else None
        result = run(*words[: -2 if target else None])
        assert result.exit_code == 0 or shown.strip(), f"{line}\n{result.output}"
        if target:
            Path(target).write_text(result.stdout, "utf-8")
        printed = result.stderr if target else result.output
        if doctest.OutputChecker().check_output(shown, result.stdout, FLAGS):
            return
    if shown.strip():
        assert doctest.OutputChecker().check_output(shown, printed, FLAGS), f"{line}\n{printed}"


@every_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.slow
def test_docstrings():
    tried = 0
    for found in pkgutil.walk_packages(lw.__path__, "lootwright."):
        if not found.name.startswith(("lootwright.designer", "lootwright._")):
            module = importlib.import_module(found.name)
            failed, attempted = doctest.testmod(module, optionflags=FLAGS)
            assert not failed, found.name
            tried += attempted
    assert tried > 10


def test_every_public_name_loads_and_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in lw.__all__ if getattr(lw, name) is None or not re.search(rf"\b{name}\b", manual)] == []


def test_the_page_of_limits_has_each_with_its_figure():
    rows = dict(re.findall(r"^\| `(\w+)` \| (.+?) \|", (ROOT / "docs" / "limits.md").read_text("utf-8"), re.MULTILINE))
    figures = {name: value for name, value in vars(limits).items() if name.isupper()}
    assert rows == {name: f"{n >> 20} MB" if name.endswith("BYTES") else f"{n:,}" for name, n in figures.items()}
