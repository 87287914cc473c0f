"""A roguelike clones each item from a template. A tester forces one, and then lifts that."""

from pathlib import Path

import lootwright as lw

TEMPLATES = {"potion": {"glyph": "!", "effects": ["heal"]}, "wand": {"glyph": "/", "effects": ["zap"]}}

dealer = lw.load(Path(__file__).with_suffix(".yaml")).dealer(seed=7, templates=TEMPLATES)


def spawn(count):
    return [dealer.pick("floor", exclude=["gold", "quest"]) for _ in range(count)]


items = spawn(200)
items[0]["effects"].append("cursed")  # the template stays as it was

dealer.force("floor", "wand")
forced = spawn(20)
dealer.lift("floor")
lifted = spawn(20)

for row in (items[:20], forced, lifted):
    print("".join(item["glyph"] for item in row))
