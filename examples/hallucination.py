"""Effects draw from a stream of their own, so a hallucinating player finds the same loot as a sober one."""

import lootwright as lw

GLYPHS = "!?/=@DZ"
ROOM = "..o...$..T"
deck = lw.Deck({"chest": {"sword": 3, "shield": 2, "ring": 1}})


def play(hallucinating):
    dealer, effects = deck.dealer(seed=9), lw.Stream(9, "effects")
    loot, frames = [], []
    for _ in range(50):
        if hallucinating:
            view = "".join(cell if cell == "." else effects.choice(GLYPHS) for cell in ROOM)
            frames.append((view, "The walls breathe." if effects.coin() else "You hear purple."))
        loot.append(dealer.pick("chest"))
    return loot, frames


sober_loot, _ = play(hallucinating=False)
loot, frames = play(hallucinating=True)
for view, message in frames[:3]:
    print(view, message)
print("the same loot:", loot == sober_loot)
