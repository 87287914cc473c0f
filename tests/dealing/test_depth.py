"""A deep roll ends at our own limit, and not at the end of a small stack."""

import subprocess
import sys

import pytest

import lootwright as lw
from lootwright import Entry

ON_A_SMALL_STACK = """
import threading, lootwright as lw

def roll():
    for let in ({"x": "1d6"}, {}):  # without dice, the search for a live entry goes deep too
        again = lw.Entry(table="t", when="n < 5000", weight="5" + " + x" * len(let), with_={"n": "n + 1"}, stock=9999)
        deck = lw.Deck({"t": lw.Table([again, lw.Entry("a", when="n >= 5000")], let=let)}, {"n": 0})
        try:
            deck.dealer(1).roll()
        except lw.RollError as error:
            print(type(error).__name__)
        print(deck.dealer(1).roll(n=4500))

threading.stack_size(512 * 1024)
threading.Thread(target=roll).start()
"""


@pytest.mark.slow
def test_a_thread_with_a_small_stack():
    done = subprocess.run([sys.executable, "-c", ON_A_SMALL_STACK], capture_output=True, text=True, check=False)
    assert (done.stdout.splitlines(), done.stderr) == (["EndlessRoll", "[Drop('a', 1)]"] * 2, "")


def test_a_hook_may_use_its_dealer_at_any_depth():
    again = Entry(table="t", when="n < 400", with_={"n": "n + 1"}, stock=999)
    deck = lw.Deck({"t": lw.Table([again, Entry("a", when="n >= 400")], scope="world")}, {"n": 0})
    dealer, seen = deck.dealer(1, world=deck.dealer(0)), []
    dealer.after_roll(lambda dealer, *_: seen.append(dealer.left("t")["t"]))
    assert (dealer.roll(), seen) == ([lw.Drop("a", 1)], [599] * 401)
