"""Pools that remember: two elders to a zone, one banner, and each room once, across a save too."""

import json
from pathlib import Path

import lootwright as lw

deck = lw.load(Path(__file__).with_suffix(".yaml"))
dealer = deck.dealer(seed=11)

zones = []
for _ in range(3):
    zones.append([dealer.pick("enemy") for _ in range(60)])
    dealer.refill("zone")
print("elders in each zone:", [zone.count("orc elder") for zone in zones])

banners = [dealer.pick("banner") for _ in range(10)]
rooms = [dealer.pick("room") for _ in range(2)]

save = json.dumps(dealer.save())  # into the game's own save file
dealer = deck.dealer(saved=json.loads(save))

banners += [dealer.pick("banner") for _ in range(10)]
while drops := dealer.roll("room"):
    rooms.append(drops[0].item)
print("banner:", set(banners), "rooms:", rooms)
