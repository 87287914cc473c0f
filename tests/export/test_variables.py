"""Variables go the same way on Node and on Mono as in Python."""

import json

import lootwright as lw
from lootwright import Table, limits
from tests.export.players import printed
from tests.export.test_dealers import EXAMPLES, ROLL_ERROR, USAGE_ERROR, call, rolls
from tests.odds.brute_force import has_mistake
from tests.odds.random_decks import random_variable_case

DECK = lw.Deck({"t": Table(["x"], set={"item": "item + 2 * gems"})}, variables={"gems": 1, "item": 0})


def test_random_decks(agree):
    sources = [source for source, _ in map(random_variable_case, range(160)) if not has_mistake(source)]
    calls = [*rolls("t0", 4), call("assign", "u", 2), call("restore"), call("fork", "f"), *rolls("t0", 3)]
    assert len(agree(*[(lw.Deck(**source), seed, calls) for seed, source in enumerate(sources)])) > 100


def test_the_examples(agree):
    tops = {"free_player": "day", "banners": "king banner", "bosses": "lich", "card_reward": "reward"}
    agree(*[(lw.load(EXAMPLES / f"{name}.yaml"), 1, rolls(table, 120)) for name, table in tops.items()])


def test_limits_and_patches(agree):
    saved = lw.Deck({"t": ["x"]}, variables={"gone": -4, "gems": limits.VARIABLE // 2}).dealer(1).save()
    calls = [call("restore", saved), *rolls("t", 2), call("assign", "gems", limits.VARIABLE + 1)]
    (given,) = agree((DECK, 1, calls))
    assert 'variable "gone"' in given[0][0]
    assert given[2:] == [ROLL_ERROR, USAGE_ERROR]


def test_javascript(node, program, tmp_path):
    script = """
        import { Dealer } from "./game.mjs";
        const dealer = new Dealer(1), { variables } = dealer, said = [];
        variables.gems += 4;
        dealer.fork("a").roll("t");
        // @ts-expect-error
        try { variables.gem = 1; } catch (error) { said.push(String(error)); }
        try { variables.gems = 0.5; } catch (error) { said.push(String(error)); }
        console.log(JSON.stringify([variables, { ...variables }, said.map((each) => each.split("\\n")[0])]));
    """
    errors = ['UsageError: the deck has no variable "gem"', 'UsageError: variable "gems" cannot be 0.5']
    assert json.loads(node(DECK, script)) == [{"gems": 5, "item": 10}] * 2 + [errors]
    (tmp_path / "typed.mts").write_text(script)
    options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"]
    assert printed(program("tsc"), *options, "typed.mts", cwd=tmp_path) == ""


def test_csharp(mono):
    body = """
        var dealer = new Game.Dealer(1);
        dealer.Variables.Gems += 4;
        dealer.Fork("a").Roll("t");
        Console.WriteLine($"{dealer.Variables["gems"]} {dealer.Variables.Item}");
        try { dealer.Variables["gem"] = 1; } catch (Game.UsageError error) { Console.WriteLine(error.Cause); }
    """
    assert mono(DECK, body).splitlines() == ["5 10", 'the deck has no variable "gem"']
