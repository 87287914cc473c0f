"""The example game, played through its keys by a scripted player."""

import importlib
import json
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

pytestmark = pytest.mark.slow

STEPS = {(0, -1): "w", (0, 1): "s", (-1, 0): "a", (1, 0): "d"}


@pytest.fixture
def app(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "examples" / "roguelike")
    return importlib.import_module("game")


def next_key(game):
    """Drink when hurt; else go for the nearest thing, and for the boss last."""
    hero = game.hero
    if hero.health <= 14 and hero.potions:
        return "1" if hero.potions[0]["name"] == "healing potion" else "2"
    keys = hero.keys + [key for cell, key in game.locks.items() if cell not in game.shut]
    for kinds in ("enemy", "key", "treasure"), ("boss",):
        walks = [game.dungeon.path(hero.cell, thing.cell, keys=keys) for thing in game.find(*kinds)]
        if walks := [walk for walk in walks if walk and len(walk) > 1]:
            step = min(walks, key=len)[1]
            return ">" if step.floor != hero.cell.floor else STEPS[step.x - hero.cell.x, step.y - hero.cell.y]
    raise AssertionError("nothing can be reached")


def play(app, game, turns=3000, draw=False):
    """What the player is told, or with `draw` all that is shown, after each key."""
    shown = []
    while not game.outcome and len(shown) < turns:
        app.press(game, next_key(game))
        shown.append(app.frame(game) if draw else " ".join(game.messages))
    return shown


@pytest.mark.parametrize("seed", [1, 2, 3, "crypt"])
def test_a_scripted_player_wins(app, seed):
    game = app.Game.new(seed)
    told = " ".join(play(app, game))
    assert game.outcome == "won"
    assert game.hero.cell.floor == 2
    assert "key turns" in told


def test_a_lock_holds_without_its_key(app):
    game = app.Game.new(1)
    lock = game.dungeon.locks[0]
    game.hero.cell = outside = game.dungeon.path(game.dungeon.start, lock.cell)[-2]
    app.press(game, STEPS[lock.cell.x - outside.x, lock.cell.y - outside.y])
    assert (game.hero.cell, game.messages) == (outside, [f"This door needs the {lock.key} key."])


def test_a_save_in_mid_game_changes_nothing(app):
    game = app.Game.new(2)
    game.hero.visions = 1000  # so that every stream is in use
    play(app, game, 150, draw=True)
    loaded = app.Game.load(json.loads(json.dumps(game.save())))
    rest = play(app, game, draw=True)
    assert any("You slay" in frame for frame in rest)
    assert play(app, loaded, draw=True) == rest
    assert loaded.save() == game.save()


def test_hallucination_leaves_the_loot_alone(app):
    sober, dazed = app.Game.new(3), app.Game.new(3)
    dazed.hero.visions = 10_000
    assert play(app, sober, draw=True) != play(app, dazed, draw=True)
    dazed.hero.visions = sober.hero.visions
    assert sober.hero.gold > 0
    assert (dazed.hero, dazed.things, dazed.dealer.save()) == (sober.hero, sober.things, sober.dealer.save())


def test_the_command_saves_and_goes_on(app, tmp_path):
    def run(keys, name, *options):
        result = CliRunner().invoke(app.main, ["--save", str(tmp_path / name), *options], input=keys)
        assert result.exit_code == 0, result.output
        return json.loads((tmp_path / name).read_text("utf-8"))

    halfway = run("ddq", "parts.json", "--seed", "1")
    assert halfway != run("wwq", "parts.json") == run("ddwwq", "whole.json", "--seed", "1")


def test_a_frame_fits_80_by_24(app):
    frames = [click.unstyle(frame).split("\n") for frame in play(app, app.Game.new(1), draw=True)]
    assert {len(lines) for lines in frames} == {23}
    assert max(len(line) for lines in frames for line in lines) < 80


def test_keys_that_arrive_together_all_count(app, monkeypatch):
    monkeypatch.setattr(click, "getchar", iter(["\x1b[D\x1b[Dw", "\xe0H", ""]).__next__)
    assert [app.MOVES[key] for key in app.typed_keys()] == [(-1, 0), (-1, 0), (0, -1), (0, -1)]
