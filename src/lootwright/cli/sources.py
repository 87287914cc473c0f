"""lootwright sources"""

import click

from lootwright.cli.odds_reports import ESTIMATED, rate_grid, with_settings
from lootwright.cli.options import max_states_option, read_settings, set_option, var_option, with_deck, with_format
from lootwright.cli.reports import Chart, Report, publish
from lootwright.estimate import method_of
from lootwright.odds import sources
from lootwright.tables import Deck
from lootwright.wording import as_json


@click.command("sources")
@with_deck
@click.argument("item")
@set_option
@var_option
@max_states_option
@with_format("json", "csv", "markdown", "html")
def command(deck: Deck, item: str, settings: tuple[str, ...], max_states: int, form: str) -> None:
    """List the tables that give an item or tag, likeliest first."""
    inputs = read_settings(deck, settings)
    found = sources(deck, item, inputs=inputs, max_states=max_states)
    fields = {each.table: {"chance": each.chance, "mean": each.mean} for each in found}
    method = method_of(*[each.chance for each in found])
    notes = [] if found else ["No table gives it with these inputs."]
    notes += ["At 0%, stock or pity may let a later roll give it."] * any(
        each.chance == 0 and method_of(each.chance) == "exact" for each in found
    )
    notes += [ESTIMATED] * (method != "exact")
    records = [{"table": table, **as_json(each)} for table, each in fields.items()]
    grid = rate_grid("table", fields)
    chart = Chart("ranking", list(fields), {"": grid.bars}, "", "chance of at least one")
    title = f"{item}: {with_settings('its sources, in the first roll of each', inputs)} ({method})"
    json = {"method": method, "item": item, "sources": records}
    publish(Report(title, [grid], notes, json, records, lambda: chart), form)
