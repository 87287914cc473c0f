import shutil
import subprocess

import pytest

import lootwright as lw
from tests.export.players import LUAS, Lua, Mono, Node, in_python, printed


@pytest.fixture(scope="session")
def compile_csharp(program, tmp_path_factory):
    """Builds a program, with overflow checks as a game may have them, and gives the command that runs it."""

    def build(*sources):
        target = tmp_path_factory.mktemp("csharp") / "program.exe"
        words = [program("mcs"), "-langversion:7", "-checked+", "-optimize+", "-r:System.Numerics", f"-out:{target}"]
        done = subprocess.run([*words, *sources], capture_output=True, text=True, check=False)
        assert done.returncode == 0, (done.stdout + done.stderr)[:3000]
        return [program("mono"), target]

    return build


@pytest.fixture(scope="session")
def lua_program(program):
    def find(name):
        if name.startswith("luau") and not shutil.which(name):
            pytest.skip(f"needs {name}, which Debian has no package for: build it from luau-lang/luau")
        return program(name)

    return find


@pytest.fixture(scope="session", params=["node", "mono", *LUAS])
def start_there(request, program, lua_program, compile_csharp, tmp_path_factory):
    """Gives what runs a script of this folder, in each language."""

    def start(script):
        folder = tmp_path_factory.mktemp(request.param)
        if request.param in LUAS:
            return Lua(folder, lua_program(request.param), script)
        return (
            Node(folder, program("node"), script) if request.param == "node" else Mono(folder, compile_csharp, script)
        )

    return start


@pytest.fixture(scope="session")
def player(start_there):
    return start_there("player")


@pytest.fixture
def agree(player):
    """Plays the games there and in Python, compares every step, and gives what each game's calls gave."""

    def compare(*games):
        expected, numbers = [in_python(*game) for game in games], player.share_of(games)
        for number, steps in zip(numbers, player.play([games[each] for each in numbers]), strict=True):
            for call, step, right in zip(games[number][2], steps, expected[number], strict=True):
                assert step == right, (number, call)
        return [[given for given, _ in steps] for steps in expected]

    return compare


@pytest.fixture
def node(program, tmp_path):
    def run(deck, script, dungeons=False):
        lw.export_code(deck, tmp_path / "game.mjs", dungeons=dungeons)
        (tmp_path / "main.mjs").write_text(script, "utf-8")
        return printed(program("node"), tmp_path / "main.mjs")

    return run


@pytest.fixture
def mono(compile_csharp, tmp_path):
    def run(deck, body, beside="", dungeons=False):
        lw.export_code(deck, tmp_path / "Game.cs", dungeons=dungeons)
        head = "using System; using System.Linq; using System.Threading.Tasks;"
        (tmp_path / "Main.cs").write_text(f"{head} static class Start {{ static void Main() {{\n{body}\n}} }}", "utf-8")
        (tmp_path / "Beside.cs").write_text(beside, "utf-8")
        return printed(*compile_csharp(*tmp_path.glob("*.cs")))

    return run
