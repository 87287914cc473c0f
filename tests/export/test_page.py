"""The exported page, played from file:// in Chromium and in Firefox. One WebDriver BiDi client drives both."""

import json
import os
import re
import subprocess
import time
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from urllib.parse import urlencode

import pytest

import lootwright as lw
from tests.designer.conftest import need

ROOT = Path(__file__).parent.parent.parent
GACHA = lw.load(ROOT / "examples" / "gacha.yaml")
TAB, ENTER, DOWN = "\ue004", "\ue007", "\ue015"
SHOP = """
variables: {visits: 0}
tables:
  shop:
    set: {visits: visits + 1}
    entries: [{table: shelf, always: true}, {item: crown, chance: 1/3000000 * (misses + 1)}]
  shelf:
    refill: dawn
    entries: [{item: potion, stock: 3}, {item: sword, stock: 4}]
"""


class Browser:
    def __init__(self, socket, downloads):
        self.socket, self.downloads, self.events, self.calls = socket, downloads, [], 0

    def call(self, method, **params):
        self.calls += 1
        self.socket.send(json.dumps({"id": self.calls, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(120))).get("id") != self.calls:
            self.events.append(message)
        assert message["type"] == "success", message
        return message["result"]


class Tab:
    def __init__(self, browser, folder):
        self.browser, self.folder = browser, folder
        self.context = browser.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        return self.browser.call(method, context=self.context, **params)

    def open(self, deck, name="deck.html", dungeons=False, /, **link):
        lw.export_code(deck, self.folder / name, dungeons=dungeons)
        self.visit((self.folder / name).as_uri() + f"#{urlencode(link)}" * bool(link))

    def visit(self, url):
        for each in ("about:blank", url):
            self.call("browsingContext.navigate", url=each, wait="complete")

    def before_load(self, script):
        self.browser.call(
            "script.addPreloadScript", functionDeclaration=f"() => {{ {script} }}", contexts=[self.context]
        )

    def reload(self):
        self.call("browsingContext.reload", wait="complete")

    def value(self, expression):
        """It waits until the page has worked out its chances."""
        settled = "while (document.querySelector('[aria-busy]')) await new Promise((go) => setTimeout(go, 10))"
        script = f"(async () => {{ {settled}; return JSON.stringify(await ({expression}) ?? null); }})()"
        done = self.browser.call(
            "script.evaluate", expression=script, target={"context": self.context}, awaitPromise=True
        )
        assert done["type"] == "success", done
        return json.loads(done["result"]["value"])

    def each(self, selector, expression="it.textContent"):
        """Of the elements that can be seen."""
        return self.value(
            f"[...document.querySelectorAll({json.dumps(selector)})].filter((it) => it.checkVisibility()).map((it) => {expression})"
        )

    def text(self, selector):
        return "".join(self.each(selector))

    def rows(self, kind):
        return dict(self.each(f".{kind} tr", "[it.cells[0].textContent, it.cells[1].textContent]"))

    def drops(self):
        return self.each("#latest .drops > li > bdi")

    def click(self, selector):
        place = "(it.scrollIntoView({block: 'center'}), it.getBoundingClientRect())"
        [box] = self.each(selector, place)
        move = {"type": "pointerMove", "x": int(box["x"] + box["width"] / 2), "y": int(box["y"] + box["height"] / 2)}
        actions = [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        self.call("input.performActions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}])

    def press(self, keys):
        actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.call("input.performActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def fill(self, selector, text):
        change = "it.dispatchEvent(new Event('change'))"
        assert self.each(selector, f"(it.value = {json.dumps(text)}, {change}, it.value)") == [text]

    def download(self, selector, name):
        self.click(selector)
        path = self.browser.downloads / name
        wait_for(lambda: path.exists() and path.stat().st_size)
        return path.read_text("utf-8")


def wait_for(find):
    deadline = time.monotonic() + 90
    while not (found := find()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
    return found


@contextmanager
def listening(command, log, pattern):
    """Runs a program, and gives the port that it names."""
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:
        try:
            yield wait_for(lambda: re.search(pattern, log.read_text()))[1]
        finally:
            process.terminate()


@pytest.fixture(scope="module", params=["chromium", "firefox-esr"])
def browser(request, program, tmp_path_factory):
    """It prefers a dark screen, and can look up no host."""
    need("websockets")
    from websockets.sync.client import connect

    binary, profile, downloads = program(request.param), *map(tmp_path_factory.mktemp, ["profile", "downloads"])
    if request.param == "chromium":
        words = ["--headless", "--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
        words += ["--host-resolver-rules=MAP * ~NOTFOUND", "--blink-settings=preferredColorScheme=0"]
        words += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        options = {"binary": binary, "args": words, "prefs": {"download.default_directory": str(downloads)}}
        command, wanted = [program("chromedriver"), "--port=0"], {"goog:chromeOptions": options}
    else:
        settings = {
            "network.dns.disabled": True,
            "network.proxy.type": 0,
            "layout.css.prefers-color-scheme.content-override": 0,
        }
        settings |= {
            "browser.download.folderList": 2,
            "browser.download.dir": str(downloads),
            "browser.download.alwaysOpenPanel": False,
        }
        (profile / "user.js").write_text(
            "".join(f'user_pref("{key}", {json.dumps(it)});\n' for key, it in settings.items())
        )
        command, wanted = [binary, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"], {}
    with (
        listening(command, profile / "log", r"(?:successfully on port |ws://127.0.0.1:)(\d+)\D") as port,
        connect(
            f"ws://127.0.0.1:{port}/session", max_size=None, proxy=None, ping_interval=None, open_timeout=90
        ) as socket,
    ):
        browser = Browser(socket, downloads)
        browser.call("session.new", capabilities={"alwaysMatch": wanted})
        try:
            browser.call("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"])
            yield browser
        finally:
            browser.call("session.end")


@pytest.fixture
def tab(browser, tmp_path):
    """Whatever a test does, the page must log nothing, and ask for nothing outside itself."""
    tab = Tab(browser, tmp_path)
    tab.before_load("addEventListener('securitypolicyviolation', (it) => console.error('refused', it.blockedURI))")
    browser.events.clear()
    yield tab
    tab.call("browsingContext.close")
    events = [event["params"] for event in browser.events if tab.context in str(event)]
    assert [event["text"] for event in events if "text" in event] == []
    urls = [event["request"]["url"] for event in events if "request" in event]
    assert [url for url in urls if not re.match(r"about:|data:|blob:|file:[^#]*\.html(#|$)", url)] == []


def rolled(dealer, table, times=1, /, **inputs):
    drops = [drop for _ in range(times) for drop in dealer.roll(table, inputs=inputs)]
    return [drop.text + f" ×{drop.quantity}" * (drop.quantity != 1) for drop in drops]


def assert_chances(tab, chances):
    for kind in ("items", "tags"):
        shown = tab.rows(kind)
        assert {text[0] == "~" for text in shown.values()} <= {chances.method == "estimated"}
        figures = {name: float(text.strip("~%")) / 100 for name, text in shown.items()}
        assert figures == pytest.approx(getattr(chances, kind), rel=1e-3 if chances.method == "exact" else 0.05)
        assert list(figures.values()) == sorted(figures.values(), reverse=True)


def test_drops_chances_and_pity_are_pythons_and_last_until_reset(tab):
    tab.open(GACHA, seed=7, table="pull", times=25)
    dealer = GACHA.dealer(7)
    for _ in range(3):
        tab.click("#roll")
        assert tab.drops() == rolled(dealer, "pull", 25)
        tab.reload()
        assert_chances(tab, dealer.chances("pull"))
        assert tab.rows("misses")["pull: five star"] == str(dealer.misses("pull")["five star"])
    assert "goes on from its earlier rolls" in tab.text("#notice")
    pity = tab.rows("misses")
    tab.click("#reset")
    assert set(tab.rows("misses").values()) == {"0"} != set(pity.values())
    tab.click("#undo")
    assert tab.rows("misses") == pity
    tab.click("#reset")
    tab.reload()
    tab.fill("#table", "ten pull")
    tab.fill("#times", "1")
    dealer = GACHA.dealer(7)
    assert_chances(tab, dealer.chances("ten pull"))
    assert "Estimated" in tab.text("#chances")
    tab.click("#roll")
    assert tab.drops() == rolled(dealer, "ten pull")


def test_stock_variables_events_and_history(tab, write):
    deck = lw.load(write(SHOP))
    tab.open(deck, seed=1, times=2)
    dealer = deck.dealer(1)
    assert ["crown", "0.00003333%", "1 in 3,000,000"] in tab.each(
        ".items tr", "[...it.cells].map((cell) => cell.textContent)"
    )
    for button in ("#events button", "#refill"):
        tab.click("#roll")
        assert tab.drops() == rolled(dealer, "shop", 2)
        assert tab.rows("stock") == {f"shelf: {item}": str(left) for item, left in dealer.left("shelf").items()}
        tab.click(button)
        dealer.refill("dawn")
        assert tab.rows("stock") == {"shelf: potion": "3", "shelf: sword": "4"}
    assert tab.rows("variables") == {"visits": "4"}
    tab.click("summary")
    assert tab.each("#earlier .drops bdi") == rolled(deck.dealer(1), "shop", 2)


def test_each_seed_and_each_page_has_its_own_save(tab, write):
    deck = lw.load(write(SHOP))
    tab.open(deck)
    tab.click("#roll")
    link, [seed] = tab.value("location.href"), tab.each("#seed", "it.value")
    assert link.endswith(f"#seed={seed}")
    assert tab.drops() == rolled(deck.dealer(seed), "shop")
    tab.value("location.hash = 'seed=other&times=3'")
    wait_for(lambda: tab.rows("variables") == {"visits": "0"})
    tab.click("#roll")
    tab.open(deck, "another.html", seed=seed, times=5)
    assert tab.rows("variables") == {"visits": "0"}
    tab.click("#roll")
    tab.click("#reset")
    tab.open(deck)  # as by a double click
    assert (tab.each("#seed", "it.value"), tab.rows("variables")) == (["other"], {"visits": "3"})
    tab.fill("#seeds", seed)
    assert tab.rows("variables") == {"visits": "1"}


def test_two_tabs_share_a_save(tab, write):
    deck, other = lw.load(write(SHOP)), Tab(tab.browser, tab.folder)
    other.open(deck, seed=1)
    tab.open(deck, seed=1)
    other.click("#roll")
    other.call("browsingContext.close")
    tab.call("browsingContext.activate")
    wait_for(lambda: tab.rows("variables") == {"visits": "1"})


def test_a_patched_deck_goes_on_and_a_damaged_save_is_kept(tab, write):
    tab.open(lw.load(write(SHOP)), seed=1, times=7)
    tab.click("#roll")
    tab.open(lw.load(write(SHOP.replace("sword", "axe").replace("stock: 3", "stock: 5"))), seed=1)
    assert tab.rows("stock") == {"shelf: potion": "2", "shelf: axe": "4"}
    assert "sword" in tab.text("#notice")
    assert "sword" in tab.text("#state .note")
    key = "`lootwright ${location.pathname}#1`"
    tab.value(f"localStorage.setItem({key}, '{{')")
    tab.click("#roll")
    assert "the save is damaged" in tab.text("#problem")
    assert (tab.drops(), tab.value(f"localStorage.getItem({key})")) == ([], "{")
    tab.click("#reset")
    assert (tab.text("#problem"), tab.rows("variables")) == ("", {"visits": "0"})


@pytest.mark.parametrize(
    "fault",
    ["Object.defineProperty(window, 'localStorage', { get: fail })", "Storage.prototype.setItem = fail"],
    ids=["off", "full"],
)
def test_it_works_with_no_storage_and_says_so(tab, write, fault):
    tab.before_load(f"const fail = () => {{ throw new Error('no'); }}; {fault}")
    tab.open(lw.load(write(SHOP)), seed=1)
    tab.click("#roll")
    tab.click("#roll")
    assert tab.rows("variables") == {"visits": "2"}
    assert "not saving" in tab.text("#notice")


def test_inputs_are_read_exactly_or_refused(tab):
    values = {"n": "n * 3", "exact": "n * 3 == 0.3", "third": "third * 3 == 1", "hard": "hard", "word": "word", "days": "now - 2027-01-01", "cave": "'cave' in biomes", "whip": "levels['mod:whip']"}  # fmt: skip
    inputs = {"n": 0.5, "third": Fraction(1, 3), "hard": False, "word": "a", "now": "2027-01-01", "biomes": ["sea"], "levels": {}, "unread": 1}  # fmt: skip
    tab.open(lw.Deck({"echo": [lw.Entry("echo", values=values)]}, inputs), seed=1)
    assert tab.each("#inputs label") == list(inputs)[:-1]
    assert tab.each("#inputs input", "it.value")[:2] == ["0.5", "1/3"]
    cases = [
        ("n", "0,1", "n: 0.3, exact: true, third: true", "1,000", "could be 1000 or 1.000"),
        ("n", "9007199254740993", "n: 27021597764222979,", "0.12345678901234567", "more digits"),
        ("n", "1e-7", "n: 3e-7,", "", "not a number"),
        ("now", "2027-01-03T12:00", "days: 2.5", "2027-02-30", "2027-02-30"),
        ("biomes", "mine, cave", "cave: true", "[cave", "not valid JSON"),
        ("levels", "mod:whip: 5, axe=2", "whip: 5", "mod:whip: 1,5", "not a map"),
        ("levels", '{"mod:whip": 9007199254740993}', "whip: 9007199254740993", "axe: 1, axe: 2", "each key once"),
    ]
    for name, good, shown, bad, refusal in cases:
        tab.click("#reset")
        tab.fill(f"[name='set.{name}']", bad)
        tab.click("#roll")
        assert refusal in tab.text("#problem")
        assert tab.drops() == []
        tab.fill(f"[name='set.{name}']", good)
        tab.click("#roll")
        assert shown in tab.text("#latest .note")
    tab.click("[name='set.hard']")
    tab.fill("[name='set.word']", " b&c ")
    tab.visit(tab.value("location.href") + "&table=gone")
    assert "table=gone" in tab.text("#notice")
    tab.click("#roll")
    assert "hard: true, word:  b&c , days: 2.5, cave: true" in tab.text("#latest .note")
    assert "hard: true" in tab.text("#latest h3")


def test_the_rolls_before_one_that_fails_are_shown_and_kept(tab):
    table = lw.Table([lw.Entry("gold", quantity="6 // (3 - n)")], set={"n": "n + 1"})
    tab.open(lw.Deck({"chest": table}, variables={"n": 0}), seed=1, times=5)
    tab.click("#roll")
    assert (tab.drops(), tab.rows("variables")) == (["gold ×3", "gold ×6"], {"n": "2"})
    assert "zero" in tab.text("#problem")


def test_users_text_stays_text(tab):
    names = ["</script><img src=x onerror=alert(1)>", "<!--<script>", "__proto__", "constructor", "$script ${x} `\\", "7", "  a&amp;  \u2028é😀"]  # fmt: skip
    tables = {name: lw.Table([lw.Entry(name, tags=[name], stock=2, data={name: name})], refill=name) for name in names}
    deck = lw.Deck(
        {**tables, "card": lw.Table(slots={"part": names[0]}, text="<b>{part}{constructor}")}, {"constructor": names[1]}
    )
    title = "<img src=x> &amp; $style #1"
    tab.open(deck, f"{title}.html", seed=names[0], table="card")
    assert (tab.value("document.title"), tab.text("h1"), tab.each("#seed", "it.value")) == (title, title, names[:1])
    assert tab.each("#inputs input", "it.value") == [names[1]]
    tab.click("#roll")
    assert tab.each("#latest bdi") == [f"<b>{names[0]}{names[1]}", names[0]]
    tab.click("#reset")
    for name in list(deck.tables)[:-1]:
        tab.fill("#table", name)
        tab.click("#roll")
        tab.click("#roll")
        [drop] = deck.dealer(1).roll(name)
        assert (tab.drops(), tab.each("#latest .tag")) == ([drop.text], list(drop.tags))
        assert tab.text("#latest .note") == ", ".join(f"{key}: {value}" for key, value in drop.data.items())
        tab.reload()
        assert tab.rows("stock") == {f"{name}: {drop.name}": "0"}
    assert tab.each("#events button") == [f"Refill: {name}" for name in deck.events]
    assert tab.value("[document.images.length, document.scripts.length]") == [0, 1]


def test_a_keyboard_is_enough_among_many_tables(tab):
    inner = lw.Table([lw.Entry("gold", quantity="1d100 * level")])
    deck = lw.Deck({f"chest {number}": [lw.Entry(table=inner)] for number in range(300)}, {"level": 1})
    tab.open(deck, seed=1)
    assert tab.value("document.getElementById('table').length") == 300 < len(deck.tables)
    tab.click("h1")
    tab.press(f"{TAB}x{TAB}{TAB}29 che{TAB}{DOWN}{TAB}20{ENTER}")
    dealer = deck.dealer("x")
    assert tab.drops() == rolled(dealer, "chest 129", level=20)
    tab.press(f"{TAB} ")
    assert tab.drops() == rolled(dealer, "chest 129", level=20)
    assert tab.value("document.activeElement.id") == "roll"
    assert set(tab.each("input, select", "it.labels.length")) == {1}


def test_it_fits_a_dark_phone(tab):
    long = "W" * 90
    deck = lw.Deck({long: lw.Table([lw.Entry(long, tags=[long], stock=5, data={long: long}, quantity=long.lower())], refill=long)}, {long.lower(): 1})  # fmt: skip
    tab.call("browsingContext.setViewport", viewport={"width": 320, "height": 600})
    tab.open(deck, f"{long}.html", seed=long, times=2)
    tab.click("#roll")
    tab.click("#new-seed")
    tab.click("#roll")
    assert tab.drops() == [long] * 2
    assert tab.value("[innerWidth, document.documentElement.scrollWidth <= innerWidth]") == [320, True]
    assert set(tab.each(".listing", "it.scrollWidth <= it.clientWidth")) == {True}
    [colours] = tab.each("body", "[getComputedStyle(it).backgroundColor, getComputedStyle(it).color]")
    paper, ink = (list(map(int, re.findall(r"\d+", colour))) for colour in colours)
    assert max(paper) < 60 < 200 < min(ink)


def test_its_policy_forbids_every_request(browser, tmp_path):
    tab = Tab(browser, tmp_path)  # not the fixture's, since the refusal is logged
    tab.open(GACHA)
    assert tab.value("fetch('data:,').then(() => 'fetched', () => 'refused')") == "refused"
    tab.call("browsingContext.close")


def test_the_dungeon_is_pythons(tab):
    deck = lw.load("lootwright:fantasy")
    dungeon = lw.dig(7, deck=deck, locks=2)
    tab.call("browsingContext.setViewport", viewport={"width": 320, "height": 600})
    tab.open(deck, "crypt.html", True, seed=7)
    tab.click("button[value=dungeon]")
    tab.fill("[name=locks]", "2")
    tab.reload()
    assert len(tab.each("#map section")) == len(dungeon.rooms)
    assert json.loads(tab.download("#save-json", "crypt-dungeon.json")) == dungeon.to_json()
    assert tab.download("#save-map", "crypt-map.html") == dungeon.to_html()
    tab.click("#zoom")
    assert tab.each("#map svg", "[it.clientWidth > 600, document.documentElement.scrollWidth <= 320]") == [[True, True]]
    tab.click("#players")
    assert (len(tab.each("#map svg")), tab.each("#map section")) == (1, [])
    assert tab.download("#save-map", "crypt-players-map.html") == dungeon.to_html(player=True)
    tab.fill("[name=size]", "huge")
    assert ("huge" in tab.text("#problem"), tab.each("#map svg")) == (True, [])

    tab.open(GACHA, "bare.html", True, seed="a b", view="dungeon", style="caves", size="40x30", floors=2)
    bare = lw.dig("a b", style="caves", size="40x30", floors=2)
    assert json.loads(tab.download("#save-json", "bare-dungeon.json")) == bare.to_json()
