from tests.store.test_inputs import DECK


def test_a_map_and_a_date_are_typed(visit, expect, write):
    app = visit(write(DECK))
    expect(app.odds("gold")).to_contain_text("100%")
    for name, typed in (("levels", "egg: 2.5"), ("now", "2027-02-30")):
        app.field(name).fill(typed)
        app.field(name).press("Enter")
    expect(app.page.get_by_text('"2027-02-30" is not a date').first).to_be_visible()
    app.field("now").fill("2027-03-01")
    app.field("now").blur()
    expect(app.odds("egg")).to_contain_text("100%")
    app.reload()
    expect(app.field("levels")).to_have_value('{"egg": 2.5}')
    expect(app.field("now")).to_have_value("2027-03-01")
