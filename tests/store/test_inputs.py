"""Maps and dates in requests, and in the logs that are audited."""

import json
from datetime import datetime

import pytest

import lootwright as lw
from tests.store.servers import Server
from tests.store.test_server import call

DECK = """
inputs: {levels: {}, now: 2027-01-01}
tables:
  t:
    entries:
      - {item: gold, when: "len(levels) == 0"}
      - {item: egg, when: "levels[item] > 1 and now >= 2027-03-01"}
"""


def test_a_request_is_the_same_however_its_inputs_are_written(write, tmp_path):
    deck, database = write(DECK), str(tmp_path / "players.db")
    with lw.Store(deck, database) as store:
        for inputs in (
            {"levels": {"egg": 2, 7: 0.5}, "now": datetime(2027, 3, 1, 12)},
            {"now": "2027-03-01T12:00", "levels": {"7": 0.5, "egg": 2.0}},
        ):
            assert [drop.item for drop in store.roll("ann", "t", key="a", inputs=inputs)] == ["egg"]
        with pytest.raises(lw.KeyConflict):
            store.roll("ann", "t", key="a", inputs=inputs | {"levels": {"7": 0.5, "egg": 3}})
        with store.dealer("ann") as dealer:
            dealer.roll("t", **inputs)
    audit = lw.audit(deck, database)
    assert (audit.passed, audit.rolls) == (True, 2)


@pytest.mark.parametrize(("now", "is_possible"), [("2027-03-01 12:00:00", True), ("2027-02-28", False)])
def test_audit_reads_them_from_a_log(now, is_possible, write):
    logs = {
        "log.csv": f'levels,now,item\n"egg:2,axe:1",{now},egg\n"{{""egg"": 2}}",{now},egg\n',
        "log.jsonl": json.dumps({"inputs": {"levels": {"egg": 2}, "now": now}, "item": "egg"}),
    }
    assert [lw.audit(write(DECK), write(text, name)).passed for name, text in logs.items()] == [is_possible] * 2


@pytest.mark.slow
def test_over_http(write, tmp_path):
    with Server.of(str(tmp_path / "players.db"), write(DECK)) as server:

        def roll(**inputs):
            status, answer = call(server, "POST /players/ann/rolls", {"inputs": inputs})
            return [drop["item"] for drop in answer["drops"]] if status == 200 else answer["error"]

        assert roll(levels={"egg": 2}, now="2027-03-01T00:00:00.000Z") == ["egg"]
        assert roll(levels=[]) == ["gold"]
        assert roll(now="2027-02-30") == 'input "now": "2027-02-30" is not a date'
        _, odds = call(server, "GET /odds/t?levels=egg:2&now=2027-03-01T09:00%2B09:00")
        assert odds["items"]["egg"]["chance"] == 1
