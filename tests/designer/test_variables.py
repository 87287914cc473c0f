"""Variables in the designer's cells and panels."""

import pytest

import lootwright as lw
from lootwright.advice import Declare
from lootwright.designer.listings import Variables
from lootwright.designer.mending import mend, mends
from lootwright.designer.workspace import Workspace
from lootwright.errors import UsageError
from tests.designer.test_listings import do, type_in

DECK = """\
inputs: {level: 1}
variables: {dry: 0}
tables:
  boss:
    set: {dry: dry + level}
    entries:
      - {item: mount, chance: 10% * dry, set: {dry: 0}}
      - {item: dust, text: "{dry} dry runs"}
expect: [{table: boss, event: dry == 1, chance: 90%}]
"""


def variables(change):
    return Variables(change.reading, change.reading.name, ("variables",))


def test_a_rename_follows_it_everywhere(write):
    workspace = Workspace(str(write(DECK)))
    with pytest.raises(UsageError, match="already"):
        do(workspace, lambda change: variables(change).set(change, 0, "variable", "level"))
    do(workspace, lambda change: variables(change).set(change, 0, "variable", "bad"))
    assert workspace.reading.texts[workspace.name] == DECK.replace("dry", "bad").replace("bad runs", "dry runs")


def test_a_set_is_typed_and_its_variable_is_made(write):
    workspace = Workspace(str(write("tables: {t: {entries: [{item: coin, quantity: 3}]}}\n")))
    type_in(workspace, "t", 0, set="coins: coins + quantity")
    problem, remedy = workspace.reading.problems[0], Declare("variable", "coins")
    offered = [each for it in workspace.reading.problems for each in mends(workspace.reading, it)]
    assert set(offered) == {remedy}
    do(workspace, lambda change: mend(change, remedy, problem))
    do(workspace, lambda change: variables(change).set(change, 0, "first value", "4"))
    assert workspace.reading.deck.odds(rolls=2).variables["coins"].mean == 10


def test_in_the_browser(visit, expect, write):
    app = visit(file := write(DECK))
    expect(app.odds("mount")).to_contain_text("10%")
    app.click("Inputs, variables and checks")
    app.type(0, "first value", "9", "variables")
    app.choose("boss")
    expect(app.odds("mount")).to_contain_text("100%")
    app.click("Try", "tab")
    app.click("Roll")
    expect(app.page.locator(".counter", has_text="dry").locator(".figure")).to_have_text("0")
    app.save()
    assert lw.load(file).variables == {"dry": 9}
