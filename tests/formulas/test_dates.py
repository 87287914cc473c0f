import json
from datetime import UTC, date, datetime, timedelta, timezone
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lootwright as lw
from lootwright import Entry, Table
from lootwright.formulas import Formula, dates

TOKYO = timezone(timedelta(hours=9))


def deck(*entries, **keys):
    return lw.Deck({"t": Table(entries, **keys)}, {"now": "2027-01-01", "level": 1})


@given(st.datetimes(datetime(2, 1, 1), datetime(9998, 1, 1)), st.integers(-1439, 1439))
def test_the_calendar_is_pythons(moment, minutes):
    moment = moment.replace(tzinfo=timezone(timedelta(minutes=minutes)))
    since = moment - datetime.min.replace(tzinfo=UTC)
    days = 1 + Fraction(since // timedelta(microseconds=1), 86_400_000_000)
    assert dates.days(moment.isoformat()) == dates.days(dates.from_python(moment)) == days
    assert dates.from_days(days) == dates.from_python(moment)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2028-03-01 - 2028-02-28", 2),
        ("2100-03-01-2100-02-28", 1),
        ("now - 2027-03-01", Fraction(1, 2)),
        ("2027-03-01T12:00-2027-03-01", Fraction(1, 2)),
        ("2027-03-01 <= now < 2027-03-01T12:00:00.001", True),
        ("now == 2027-03-01T21:00+09:00 == 2027-03-01 07:00-05:00 == '2027-03-01T12:00:00Z'", True),
        ("now == 2027-03-01", False),
        ("now in [2027-01-01, 2027-03-01T13:00+01:00]", True),
        ("'0800-12-25' < now < 9999-12-31", True),
        ("now != 'never'", True),
        ("1000-10-10", 980),
        ("2027 - 03 - 01", 2023),
    ],
)
def test_values(text, value):
    assert Formula(text).evaluate({"now": "2027-03-01T12:00"}) == value


@pytest.mark.parametrize(
    ("when", "message"),
    [
        *[
            (f"now < {each}", f'"{each}" is not a date'.replace("+", r"\+"))
            for each in (
                *["2027-02-30", "2100-02-29", "2027-13-01", "2027-03-00", "2027-03-45", "2027-03-01T24:00"],
                *["2027-03-01T9:00", "2027-03-01T12", "2027-03-01+09:00", "2027-03-01T12:00+09:60"],
            )
        ],
        ("now < 'soon'", '"soon" is not a date'),
        *[(each, "20270301, which is not a date") for each in ("now < 20270301", "20270301 == now", "now in [20270301]")],
        *[(each, "1, which is not a date") for each in ("level < 2027-03-01", "level in [2027-03-01]", "now - 1 > 0")],
        *[(each, "is a date, not a number") for each in ("now < 2027-03-01 + 7", "5 - now > 0", "max(now, now) > now")],
    ],
)  # fmt: skip
def test_mistakes_are_found_at_load(when, message):
    with pytest.raises(lw.DeckError, match=message) as caught:
        deck(Entry("a", when=when))
    assert len(caught.value.problems) == 1


@pytest.mark.parametrize(
    ("now", "text", "age"),
    [
        (date(2027, 3, 2), "2027-03-02", 1),
        (datetime(2027, 3, 2), "2027-03-02", 1),
        (datetime(2027, 3, 1, 6), "2027-03-01T06:00", 0.25),
        (datetime(2027, 3, 1, 3, tzinfo=TOKYO), "2027-02-28T18:00", -0.25),
        ("2027-03-01T03:00+09:00", "2027-03-01T03:00+09:00", -0.25),
    ],
)
def test_a_drop_shows_a_date_as_text(now, text, age):
    (drop,) = deck(Entry("a", text="{now}", values={"on": "now", "age": "now - 2027-03-01"})).dealer().roll(now=now)
    assert (drop.text, drop.data) == (text, {"on": text, "age": age})


@pytest.mark.parametrize("now", ["2027-02-30", "3/1/2027", "", 20270301, True, datetime.min.replace(tzinfo=TOKYO)])
def test_a_wrong_input_is_refused(now):
    with pytest.raises(lw.UsageError, match=r'input "now"(: ".*" is not a date| is a date, not)'):
        deck("a").dealer().roll(now=now)


def test_an_impossible_default_is_refused():
    with pytest.raises(lw.DeckError, match='"2027-02-30" is not a date'):
        lw.Deck({"t": ["a"]}, {"now": "2027-02-30"})


@pytest.mark.parametrize("suffix", ["yaml", "toml", "json", "db"])
def test_dates_and_maps_are_written_and_handed_down(suffix, write, tmp_path):
    source = """
        inputs = {now = 2027-01-01T09:00:00+09:00, seen = {egg = 2027-01-01, n = 0.5}, none = {}}
        tables.t.entries = [{table = "u", with = {now = 2027-03-02, none = "seen"}}, {table = "u", with = {now = "2027-01-02"}}]
        tables.u.entries = [{item = "egg", when = "now - none[item] == 60 if item in none else false"}]
    """
    first = lw.load(write(source, "first.toml"))
    lw.save(first, path := tmp_path / f"again.{suffix}")
    again = lw.load(path)
    assert again.inputs == first.inputs
    assert [drop.item for drop in again.dealer(1).roll("t")] == ["egg"]
    assert again.odds("t")["egg"].chance == 1


@pytest.mark.parametrize(
    ("when", "can_hold"),
    [
        ("2027-03-15 <= now < 2027-03-01", False),
        ("now >= 2027-03-01T12:00 and now < 2027-03-01T20:00+09:00", False),
        ("now - 2027-03-01 > 7 and now < 2027-03-05", False),
        ("2027-03-01 < now < 2027-03-01T00:00:01", True),
        ("now - 2027-03-01 > 7 and now < 2027-03-09", True),
        ("now in [2027-03-01] and now > 2027-02-01", True),
        ("mod(floor(now - 2027-03-01), 7) == 5", True),
    ],
)
def test_check_reports_a_range_that_never_holds(when, can_hold):
    assert ("can never drop" in str(lw.check(deck("a", Entry("b", when=when))).remarks)) != can_hold


@pytest.mark.parametrize(
    ("when", "let"),
    [
        ("2027-03-01 <= now < 2027-03-15", {}),
        ("2027-03-01T12:00 < now < 2027-03-01T13:00", {}),
        ("mod(floor(now - 2027-03-01), 7) == 5", {}),
        ("40 < age < 42", {"age": "now - 2027-03-01"}),
    ],
)
def test_diff_finds_an_edit_that_shows_only_on_some_dates(when, let):
    old, new = (deck("a", Entry("b", weight, when=when), let=let) for weight in (1, 3))
    change = next(each for each in lw.diff(old, new).changes if each.name == "b")
    assert (change.old.chance, change.new.chance) == (0.5, 0.75)
    assert new.odds(**json.loads(json.dumps(change.inputs)))["b"].chance == 0.75


def test_diff_finds_a_moved_end():
    old, new = (deck("a", Entry("b", when=f"2027-03-01 <= now < {end}")) for end in ("2027-03-15", "2027-03-15T06:00"))
    assert {each.inputs["now"] for each in lw.diff(old, new).changes} == {"2027-03-15"}
