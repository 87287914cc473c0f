import subprocess

import pytest

import lootwright as lw
from tests.export.players import Mono, Node, in_python, printed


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


@pytest.fixture(scope="session", params=["node", "mono"])
def player(request, program, compile_csharp, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    return Node(folder, program("node")) if request.param == "node" else Mono(folder, compile_csharp)


@pytest.fixture
def agree(player):
    """Plays the games there and in Python, compares every step, and gives what each game's calls gave."""

    def compare(*games):
        played = player.play(games)
        assert len(played) == len(games)
        for number, (game, steps) in enumerate(zip(games, played, strict=True)):
            for call, step, expected in zip(game[2], steps, in_python(*game), strict=True):
                assert step == expected, (number, call)
        return [[given for given, _ in steps] for steps in played]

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
