# Crypts, warrens and older things below them. `depth` starts at 0, and about 12 is the bottom.
# Figures are for any system: a new hero has about 10 hp and deals 1d8. Prices are in gold.
inputs: {depth: 1, depth_range: 0..12}

tables:
  room:
    entries:
      - {table: feature, chance: 100%}
      - {table: enemy, chance: 50%}
      - {table: trap, chance: 20%}
      - {table: treasure, chance: 35%}

  enemy:
    entries:
      - {table: vermin, weight: "max(1, 12 - 2 * depth)"}
      - {table: soldiers, weight: "clamp(3 * depth, 2, 10)"}
      - {table: monsters, weight: "clamp(2 * (depth - 3), 0, 14)"}
      - {table: horrors, weight: "clamp(2 * (depth - 7), 0, 16)"}

  encounter:
    picks: "min(3 + 2 * depth, 40)"
    entries:
      - {table: vermin, weight: 3}
      - {table: soldiers, weight: 6, cost: 3}
      - {table: monsters, weight: 8, cost: 8}
      - {table: horrors, weight: 8, cost: 18}

  vermin:
    entries:
      - {item: giant rat, weight: 5, tags: [beast], values: {hp: 1d4}, data: {damage: 1d3, note: flees from fire}}
      - {item: cave bat, weight: 3, tags: [beast], values: {hp: 1d3}, data: {damage: 1d2, note: puts out torches}}
      - {item: goblin scout, weight: 4, tags: [folk], values: {hp: 1d6}, data: {damage: 1d4, note: runs for help}}
      - {item: grave beetle, weight: 2, tags: [beast], values: {hp: 1d4 + 2}, data: {damage: 1d3, note: eats leather}}
      - {item: crawling hand, weight: 1, tags: [undead], values: {hp: 1d3}, data: {damage: 1d2, note: steals rings}}

  soldiers:
    entries:
      - {item: skeleton, weight: 5, tags: [undead], values: {hp: 2d4 + 2}, data: {damage: 1d6, note: arrows pass through}}
      - {item: orc raider, weight: 4, tags: [folk], values: {hp: 2d6 + 3}, data: {damage: 1d8, note: can be bribed}}
      - {item: cultist, weight: 3, tags: [folk], values: {hp: 2d6}, data: {damage: 1d6, note: curses as he dies}}
      - {item: trapdoor spider, weight: 3, tags: [beast], values: {hp: 3d4}, data: {damage: 1d6, note: strikes first}}
      - {item: ghoul, weight: 2, tags: [undead], values: {hp: 3d6}, data: {damage: 1d6, note: its touch numbs a limb}}

  monsters:
    entries:
      - {item: ogre, weight: 4, tags: [folk], values: {hp: 5d8 + 5}, data: {damage: 2d6, note: throws the furniture}}
      - {item: cave troll, weight: 3, tags: [folk], values: {hp: 6d8}, data: {damage: 2d6, note: heals unless burnt}}
      - {item: barrow knight, weight: 3, tags: [undead], values: {hp: 5d8}, data: {damage: 1d12, note: accepts a duel}}
      - {item: gargoyle, weight: 2, tags: [construct], values: {hp: 4d10}, data: {damage: 2d4, note: still while watched}}
      - {item: black ooze, weight: 2, tags: [beast], values: {hp: 6d6}, data: {damage: 2d4, note: blades split it in two}}

  horrors:
    entries:
      - {item: wraith, weight: 3, tags: [undead], values: {hp: 8d8}, data: {damage: 3d6, note: only silver or magic bites}}
      - {item: basilisk, weight: 3, tags: [beast], values: {hp: 9d8}, data: {damage: 2d8, note: its gaze turns flesh to stone}}
      - {item: bronze sentinel, weight: 2, tags: [construct], values: {hp: 10d10}, data: {damage: 3d8, note: never leaves its hall}}
      - {item: deep wyrm, weight: 1, tags: [beast], values: {hp: 12d10}, data: {damage: 4d6, note: hunts by footfall}}

  boss:
    entries:
      - {item: goblin warlord, weight: "max(0, 6 - depth)", values: {hp: 3d8 + 4 * depth}, data: {damage: 1d10, note: hides behind 1d4 scouts}}
      - {item: brood mother, weight: "max(1, 8 - depth)", values: {hp: 4d8 + 4 * depth}, data: {damage: 2d4, note: her webs halve all speed}}
      - {item: plague abbot, weight: "clamp(depth - 1, 0, 4)", values: {hp: 4d8 + 5 * depth}, data: {damage: 2d6, note: raises the fallen each third round}}
      - {item: horned gaoler, weight: "clamp(depth - 3, 0, 4)", values: {hp: 6d8 + 5 * depth}, data: {damage: 2d10, note: charges and is dazed if he hits a wall}}
      - {item: hollow king, weight: "clamp(depth - 6, 0, 5)", values: {hp: 8d8 + 6 * depth}, data: {damage: 3d8, note: returns until his crown is broken}}
      - {item: ember dragon, weight: "clamp(depth - 8, 0, 6)", values: {hp: 12d10 + 6 * depth}, data: {damage: 4d8, note: draws breath for a round before the fire}}

  treasure:
    entries:
      - {item: gold, weight: 40, quantity: "2d6 * (5 + 3 * max(0, depth))", data: {price: 1}}
      - {table: supplies, weight: 25, tags: [supply]}
      - {table: valuables, weight: "clamp(8 + 2 * depth, 8, 30)", tags: [valuable]}
      - {table: potions, weight: 15, tags: [potion]}
      - {table: magic weapon, weight: "clamp(2 + depth, 2, 15)", tags: [magic]}
      - {table: relics, weight: "clamp(depth - 4, 0, 5)", tags: [magic]}

  hoard:
    entries:
      - {table: treasure, always: true, quantity: "1d3 + 2 + clamp(depth // 4, 0, 5)"}

  supplies:
    entries:
      - {item: torch, weight: 4, quantity: 1d4, data: {price: 1}}
      - {item: ration, weight: 4, quantity: 1d3, data: {price: 2}}
      - {item: arrow, weight: 3, quantity: 2d6, data: {price: 1}}
      - {item: rope, weight: 2, data: {price: 4}}
      - {item: flask of oil, weight: 2, data: {price: 3}}
      - {item: lockpicks, weight: 1, data: {price: 20}}

  valuables:
    entries:
      - {item: silver goblet, weight: 4, values: {price: 2d6 * 5}}
      - {item: amber beads, weight: 4, values: {price: 3d6 * 5}}
      - {item: ivory chess queen, weight: 2, values: {price: 2d6 * 15}}
      - {item: sapphire, weight: "clamp(depth - 2, 0, 6)", values: {price: 2d6 * 40}}
      - {item: gold death mask, weight: "clamp(depth - 6, 0, 4)", values: {price: 3d6 * 80}}

  potions:
    entries:
      - {item: healing potion, weight: 8, data: {price: 50, note: restores 2d6 hp}}
      - {item: antidote, weight: 3, data: {price: 30, note: ends any poison}}
      - {item: owl's draught, weight: 2, data: {price: 60, note: see in the dark for an hour}}
      - {item: giant's milk, weight: 2, data: {price: 120, note: double damage for three rounds}}
      - {item: mist in a bottle, weight: 1, data: {price: 200, note: pass through one door}}

  magic weapon:
    slots: {weapon: weapons, powers: weapon powers}

  weapons:
    entries:
      - {item: dagger, weight: 3, tags: [blade], data: {damage: 1d4}}
      - {item: sword, weight: 4, tags: [blade], data: {damage: 1d8}}
      - {item: battle axe, weight: 2, tags: [blade], data: {damage: 1d10}}
      - {item: mace, weight: 2, data: {damage: 1d6}}
      - {item: spear, weight: 2, data: {damage: 1d6}}
      - {item: longbow, weight: 2, data: {damage: 1d8}}

  weapon powers:
    picks: "1..(clamp(1 + depth // 4, 1, 3))"
    distinct: [element]
    entries:
      - {item: keen, weight: 4, unique: true, limits: {weapon: [blade]}, data: {note: +2 damage}}
      - {item: glowing, weight: 4, unique: true, data: {note: shines when the dead are near}}
      - {item: returning, weight: 3, unique: true, limits: {weapon: [dagger, spear]}, data: {note: comes back when thrown}}
      - {item: flaming, weight: 2, tags: [element], data: {note: +1d6 fire}}
      - {item: freezing, weight: 2, tags: [element], data: {note: a hit slows for a round}}
      - {item: thirsty, when: depth >= 6, unique: true, limits: {weapon: {not: [longbow]}}, data: {note: a kill heals 1d4}}

  relics:
    entries:
      - {item: the ferryman's coin, stock: 1, data: {price: 2000, note: buys back one death}}
      - {item: the last lantern, stock: 1, data: {price: 1500, note: shows what is hidden}}
      - {item: the mason's key, stock: 1, data: {price: 1800, note: opens a door in any wall once a day}}
      - {item: the widow's cloak, stock: 1, data: {price: 1200, note: the dead take you for one of their own}}

  trap:
    entries:
      - {item: covered pit, weight: 5, values: {damage: "1d6 + clamp(depth, 0, 20)"}, data: {sign: the floor sounds hollow}}
      - {item: dart wall, weight: 4, values: {damage: "1d4 + clamp(depth, 0, 20)"}, data: {sign: a row of small holes}}
      - {item: alarm wire, weight: 3, data: {sign: a thread at ankle height, note: calls an enemy}}
      - {item: swinging blade, weight: "clamp(depth - 1, 0, 4)", values: {damage: "2d6 + clamp(depth, 0, 20)"}, data: {sign: a groove in the ceiling}}
      - {item: sleeping gas, weight: "clamp(depth - 2, 0, 3)", data: {sign: a smell of almonds, note: sleep for 1d6 turns}}
      - {item: fire glyph, weight: "clamp(depth - 5, 0, 5)", values: {damage: "4d6 + clamp(depth, 0, 20)"}, data: {sign: soot around a carved mark}}

  feature:
    refill: empty
    entries:
      - {item: a dry fountain, stock: 1}
      - {item: rotted banners, stock: 1}
      - {item: a toppled statue, stock: 1}
      - {item: ankle-deep water, stock: 1}
      - {item: a campfire that is still warm, stock: 1}
      - {item: shelves of numbered skulls, stock: 1}
      - {item: pale glowing mushrooms, stock: 1}
      - {item: chains that sway with no wind, stock: 1}
      - {item: a feast under thick dust, stock: 1}
      - {item: an unfinished chalk map, stock: 1}

  # The words of a dungeon's key. A style or a shape may have a table of its own.
  dungeon name: {slots: {place: built places, owner: place owners}, text: "The {place} of {owner}"}
  caves name: {slots: {place: wild places, owner: place owners}, text: "The {place} of {owner}"}
  maze name: {slots: {place: winding places, owner: place owners}, text: "The {place} of {owner}"}
  built places: {entries: [Crypt, Halls, Undercroft, Sunken Abbey, Keep, Tomb, Treasury, Gaol]}
  wild places: {entries: [Caves, Hollows, Grottoes, Deeps, Warrens, Throat]}
  winding places: {entries: [Labyrinth, Maze, Windings, Catacombs, Coils]}
  place owners:
    entries: [the Ashen Queen, the Nine Debtors, the Drowned Bell, the Last Mason, Old Hunger, the Blind Astronomer,
              the Salt Bishop, the Unlit Lamp, Broken Oaths, the Moth Prince, the Quiet Choir, Winter's Heir]

  room look: {entries: [{table: room sights, always: true}, {table: place airs, always: true}]}
  cave look: {entries: [{table: cave sights, always: true}, {table: place airs, always: true}]}
  corridor look: {entries: [{table: passage sights, always: true}, {table: place airs, always: true}]}
  maze look: {entries: [{table: passage sights, always: true}, {table: place airs, always: true}]}
  room sights:
    cooldown: 22
    entries:
      - A dry fountain stands in the middle, its basin full of teeth.
      - Rotted banners hang from the vault.
      - A statue lies on its face, one hand still on the plinth.
      - Someone has left a campfire, and it is still warm.
      - Shelves of numbered skulls line the walls.
      - Chains hang from the ceiling, and sway with no wind.
      - A long table is laid for a feast, under thick dust.
      - An unfinished chalk map covers one wall.
      - Bunks are stacked three high, each with a name cut into it.
      - An anvil has been split clean in two.
      - Wax from a thousand candles has run across an altar.
      - Burst barrels have stained the flagstones purple.
      - A mosaic shows a king whose face has been prised out.
      - The books here have swollen and burst their shelves.
      - Iron cages stand open, their bars bent outward.
      - A well drops into darkness, its rope cut short.
      - Stone coffins stand on end, like sentries.
      - A bronze bell lies on its side, stuffed with rags.
      - Roots have come through the ceiling and gripped a chair.
      - Racks that held spears now hold only cobwebs.
      - A cold oven fills one corner, large enough to stand in.
      - Every mirror on the walls has been turned round.
      - Masons' tools lie where they were dropped.
      - A loom holds half a shroud.
      - Painted stars cover the ceiling, and one is missing.
      - The room is bare, and has been swept very lately.
  cave sights:
    cooldown: 13
    entries:
      - Stalactites hang low enough to comb your hair.
      - Pale mushrooms glow along the foot of the walls.
      - Handprints in red ochre climb out of reach.
      - The floor crunches with the bones of bats.
      - A curtain of flowstone shines like wet wax.
      - Seams of quartz throw back the light.
      - A miner's cart has rusted to the spot.
      - White roots dangle from cracks in the roof.
      - The shell of some great sea beast juts from the rock.
      - A ring of blackened stones marks an old camp.
      - The mud holds one set of tracks, going in.
      - Blind crickets cover the walls.
      - Cairns of flat stones stand about, knee high.
      - The roof is lost in the dark.
      - Old webs hang in grey sheets.
      - A fallen slab leans on the wall like a tent.
  passage sights:
    cooldown: 7
    entries:
      - Empty sconces line the walls.
      - A groove is worn down the middle of the floor.
      - Chalk arrows on the walls point both ways.
      - A frieze of mourners walks beside you.
      - Niches hold urns, most of them broken.
      - A red thread runs along the floor, and ends.
      - The ceiling sags on wooden props.
      - Tally marks cover the stone at shoulder height.
      - Faces carved in the cornice look down.
      - Soot lies thick on the vault.
  place airs:
    cooldown: 9
    entries:
      - The air smells of wet ash.
      - Water drips somewhere, slow as a pulse.
      - It is cold enough to show your breath.
      - A draught tugs at the torches.
      - Every sound comes back twice.
      - It stinks of animals.
      - The quiet presses on your ears.
      - Something scratches, far off.
      - The air is warm and stale.
      - There is a faint scent of incense.
      - Grit sifts down from above.
      - Flies drone in the dark.
  door look:
    entries: [an oak door, an iron-bound door, a door swollen with damp, a door of green bronze, a worm-eaten door,
              a stone door on a pivot, a door scored by claws, a rusty iron door, a door with peeling red paint]
  secret door look:
    entries: [betrayed by a draught, opened by a loose stone, marked by scrapes on the floor, hollow to a knock,
              opened by turning an iron ring, outlined by a line of ants]
