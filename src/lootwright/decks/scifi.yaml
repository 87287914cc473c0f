# A derelict station, from the docks to the core. `depth` starts at 0, and about 12 is the core.
# Figures are for any system: a new crew member has about 10 hp and deals 1d8. Prices are in credits.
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
      - {table: pests, weight: "max(1, 12 - 2 * depth)"}
      - {table: guards, weight: "clamp(3 * depth, 2, 10)"}
      - {table: heavies, weight: "clamp(2 * (depth - 3), 0, 14)"}
      - {table: anomalies, weight: "clamp(2 * (depth - 7), 0, 16)"}

  encounter:
    picks: "min(3 + 2 * depth, 40)"
    entries:
      - {table: pests, weight: 3}
      - {table: guards, weight: 6, cost: 3}
      - {table: heavies, weight: 8, cost: 8}
      - {table: anomalies, weight: 8, cost: 18}

  pests:
    entries:
      - {item: cable tick, weight: 5, tags: [alien], values: {hp: 1d3}, data: {damage: 1d2, note: drains a power cell}}
      - {item: cleaning drone, weight: 4, tags: [machine], values: {hp: 1d4 + 1}, data: {damage: 1d3, note: takes you for a spill}}
      - {item: scavenger, weight: 3, tags: [human], values: {hp: 1d6}, data: {damage: 1d4, note: would rather trade}}
      - {item: spore puff, weight: 2, tags: [alien], values: {hp: 1}, data: {damage: 1d4, note: bursts and clogs filters}}
      - {item: camera wasp, weight: 2, tags: [machine], values: {hp: 1d2}, data: {damage: 1d2, note: tells the guards}}

  guards:
    entries:
      - {item: security android, weight: 5, tags: [machine], values: {hp: 2d6 + 3}, data: {damage: 1d6, note: obeys a valid badge}}
      - {item: pirate, weight: 4, tags: [human], values: {hp: 2d6}, data: {damage: 1d8, note: surrenders when alone}}
      - {item: vent stalker, weight: 3, tags: [alien], values: {hp: 3d4}, data: {damage: 1d8, note: strikes from above}}
      - {item: ceiling turret, weight: 3, tags: [machine], values: {hp: 2d4 + 2}, data: {damage: 2d4, note: sees only motion}}
      - {item: infected crewman, weight: 2, tags: [human], values: {hp: 3d6}, data: {damage: 1d6, note: still knows the door codes}}

  heavies:
    entries:
      - {item: rogue loader, weight: 4, tags: [machine], values: {hp: 6d8}, data: {damage: 2d6, note: too wide for hallways}}
      - {item: armoured mercenary, weight: 3, tags: [human], values: {hp: 5d8}, data: {damage: 2d6, note: weak at the back}}
      - {item: hull borer, weight: 3, tags: [alien], values: {hp: 5d10}, data: {damage: 1d12, note: its blood eats the deck}}
      - {item: surgical unit, weight: 2, tags: [machine], values: {hp: 4d8}, data: {damage: 3d4, note: sedates before it cuts}}

  anomalies:
    entries:
      - {item: nanite cloud, weight: 3, tags: [machine], values: {hp: 8d8}, data: {damage: 3d6, note: bullets pass through}}
      - {item: phase hunter, weight: 3, tags: [alien], values: {hp: 8d10}, data: {damage: 3d6, note: solid only as it strikes}}
      - {item: your own echo, weight: 1, tags: [human], values: {hp: 7d8}, data: {damage: 3d8, note: repeats your last action}}
      - {item: siege walker, weight: 2, tags: [machine], values: {hp: 12d10}, data: {damage: 4d6, note: vents heat each third round}}

  boss:
    entries:
      - {item: salvage baron, weight: "max(0, 6 - depth)", values: {hp: 3d8 + 4 * depth}, data: {damage: 1d10, note: has mined the room}}
      - {item: chief of security, weight: "max(1, 8 - depth)", values: {hp: 4d8 + 4 * depth}, data: {damage: 2d4, note: controls every door}}
      - {item: specimen nine, weight: "clamp(depth - 1, 0, 4)", values: {hp: 5d8 + 5 * depth}, data: {damage: 2d6, note: resists whatever last hurt it}}
      - {item: hive queen, weight: "clamp(depth - 3, 0, 4)", values: {hp: 6d8 + 5 * depth}, data: {damage: 2d10, note: lays 1d4 ticks a round}}
      - {item: station mind, weight: "clamp(depth - 6, 0, 5)", values: {hp: 8d8 + 6 * depth}, data: {damage: 3d8, note: shielded until three relays are cut}}
      - {item: the thing in the reactor, weight: "clamp(depth - 8, 0, 6)", values: {hp: 12d10 + 6 * depth}, data: {damage: 4d8, note: energy weapons feed it}}

  treasure:
    entries:
      - {item: credit, weight: 40, quantity: "2d6 * (5 + 3 * max(0, depth))", data: {price: 1}}
      - {table: supplies, weight: 25, tags: [supply]}
      - {table: salvage, weight: "clamp(8 + 2 * depth, 8, 30)", tags: [valuable]}
      - {table: medicine, weight: 15, tags: [medical]}
      - {table: custom weapon, weight: "clamp(2 + depth, 2, 15)", tags: [tech]}
      - {table: prototypes, weight: "clamp(depth - 4, 0, 5)", tags: [tech]}

  hoard:
    entries:
      - {table: treasure, always: true, quantity: "1d3 + 2 + clamp(depth // 4, 0, 5)"}

  supplies:
    entries:
      - {item: power cell, weight: 4, quantity: 1d4, data: {price: 3}}
      - {item: meal bar, weight: 4, quantity: 1d3, data: {price: 1}}
      - {item: air bottle, weight: 3, data: {price: 5}}
      - {item: hull tape, weight: 2, data: {price: 2}}
      - {item: flare, weight: 2, quantity: 1d3, data: {price: 2}}
      - {item: crew badge, weight: 1, data: {price: 20}}

  salvage:
    entries:
      - {item: spool of superconductor, weight: 4, values: {price: 2d6 * 5}}
      - {item: real coffee, weight: 3, values: {price: 3d6 * 5}}
      - {item: flight recorder, weight: 2, values: {price: 2d6 * 15}}
      - {item: navigation core, weight: "clamp(depth - 2, 0, 6)", values: {price: 2d6 * 40}}
      - {item: live alien egg, weight: "clamp(depth - 6, 0, 4)", values: {price: 3d6 * 80}}

  medicine:
    entries:
      - {item: medical kit, weight: 8, data: {price: 50, note: restores 2d6 hp}}
      - {item: radiation purge, weight: 3, data: {price: 30, note: ends radiation sickness}}
      - {item: reflex shot, weight: 2, data: {price: 90, note: act twice for two rounds}}
      - {item: vacuum gel, weight: 2, data: {price: 120, note: ten minutes without a suit}}
      - {item: revival collar, weight: 1, data: {price: 250, note: works within a minute of death}}

  custom weapon:
    slots: {weapon: weapons, mods: weapon mods}

  weapons:
    entries:
      - {item: slug pistol, weight: 4, tags: [gun], data: {damage: 1d6}}
      - {item: scattergun, weight: 2, tags: [gun], data: {damage: 2d4}}
      - {item: laser carbine, weight: 3, tags: [gun, beam], data: {damage: 1d8}}
      - {item: cutting torch, weight: 2, tags: [beam], data: {damage: 1d10}}
      - {item: shock baton, weight: 2, data: {damage: 1d6}}

  weapon mods:
    picks: "1..(clamp(1 + depth // 4, 1, 3))"
    distinct: [charge]
    entries:
      - {item: smart sight, weight: 4, unique: true, limits: {weapon: [gun]}, data: {note: ignores cover}}
      - {item: folding frame, weight: 4, unique: true, data: {note: passes any search}}
      - {item: silencer, weight: 3, unique: true, limits: {weapon: [slug pistol]}, data: {note: raises no alarm}}
      - {item: ion charge, weight: 2, tags: [charge], data: {note: +1d8 against machines}}
      - {item: cryo charge, weight: 2, tags: [charge], limits: {weapon: {not: [beam]}}, data: {note: a hit slows for a round}}
      - {item: overdrive, when: depth >= 6, unique: true, limits: {weapon: [beam]}, data: {note: double damage and then a round to cool}}

  prototypes:
    entries:
      - {item: blink harness, stock: 1, data: {price: 2000, note: jump through one wall a day}}
      - {item: gravity anchor, stock: 1, data: {price: 1500, note: choose which way is down}}
      - {item: the captain's override, stock: 1, data: {price: 1800, note: one machine obeys one order}}
      - {item: ten-second rewinder, stock: 1, data: {price: 2500, note: undoes one round and then melts}}

  trap:
    entries:
      - {item: live deck plate, weight: 5, values: {damage: "1d6 + clamp(depth, 0, 20)"}, data: {sign: a smell of ozone}}
      - {item: steam leak, weight: 4, values: {damage: "1d4 + clamp(depth, 0, 20)"}, data: {sign: a gauge in the red}}
      - {item: motion alarm, weight: 3, data: {sign: a blinking lens, note: calls an enemy}}
      - {item: laser fence, weight: "clamp(depth - 1, 0, 4)", values: {damage: "2d6 + clamp(depth, 0, 20)"}, data: {sign: a neatly halved crate}}
      - {item: gravity fault, weight: "clamp(depth - 2, 0, 3)", data: {sign: dust on the ceiling, note: fall upward}}
      - {item: hull breach, weight: "clamp(depth - 5, 0, 5)", values: {damage: "4d6 + clamp(depth, 0, 20)"}, data: {sign: frost around the door}}

  feature:
    refill: empty
    entries:
      - {item: a cracked viewport, stock: 1}
      - {item: open sleep pods, stock: 1}
      - {item: an overgrown water farm, stock: 1}
      - {item: drifting beads of coolant, stock: 1}
      - {item: a looping safety film, stock: 1}
      - {item: a barricade facing inward, stock: 1}
      - {item: one spacesuit too few, stock: 1}
      - {item: a terminal still logged in, stock: 1}
      - {item: a birthday cake in vacuum, stock: 1}
      - {item: claw marks in the vent, stock: 1}

  # The words of a dungeon's key. A style or a shape may have a table of its own.
  dungeon name: {slots: {place: built places, owner: place owners}, text: "{owner} {place} {1d40}"}
  caves name: {slots: {place: wild places, owner: place owners}, text: "{owner} {place} {1d40}"}
  built places: {entries: [Station, Relay, Depot, Habitat, Laboratory, Drydock]}
  wild places: {entries: [Mine, Dig, Bore, Claim]}
  place owners: {entries: [Perihelion, Cold Harbour, Far Meridian, Lantern, Tantalus, Long Patience, Umbra, Last Light]}

  room look: {entries: [{table: room sights, always: true}, {table: place airs, always: true}]}
  cave look: {entries: [{table: cave sights, always: true}, {table: place airs, always: true}]}
  corridor look: {entries: [{table: passage sights, always: true}, {table: place airs, always: true}]}
  maze look: {entries: [{table: passage sights, always: true}, {table: place airs, always: true}]}
  room sights:
    cooldown: 13
    entries:
      - A crack runs across the viewport, taped at both ends.
      - The sleep pods are all open.
      - A water farm has outgrown its tanks.
      - Beads of coolant drift at head height.
      - A safety film loops on every screen.
      - A barricade of lockers faces inward.
      - The suit rack holds one spacesuit too few.
      - A terminal is still logged in.
      - Trays of food are stuck to the mess tables.
      - Cargo nets bulge with unmarked crates.
      - A surgical arm repeats one small movement.
      - The server racks have been stripped of their drives.
      - Children's drawings are taped to a bulkhead.
      - A dismantled drone is laid out in neat rows.
      - Specimen jars stand in order of size, and the largest is empty.
      - A star chart turns slowly above its table.
  cave sights:
    cooldown: 6
    entries:
      - The bore marks on the walls stop short, and something else begins.
      - Work lamps hang from a sagging cable.
      - Veins of blue ice run through the rock.
      - A drill rig stands buried to its axles.
      - Survey flags mark out a perfect circle.
      - Sealing foam bulges from every crack.
      - A ribbed resin coats the roof.
      - Ore skips lie on their sides.
  passage sights:
    cooldown: 5
    entries:
      - Strips of emergency light pulse along the deck.
      - Pipes crowd the ceiling.
      - The wall panels have been pulled off.
      - A yellow guide line runs ahead, and is scratched out.
      - The handrail is bent in several places.
      - A camera turns to follow you.
      - Frost furs the vents.
  place airs:
    cooldown: 7
    entries:
      - The air smells of hot wiring.
      - A fan ticks behind its grille.
      - The lights flicker.
      - The gravity is a little too low.
      - A calm voice counts down, and starts again.
      - The hull creaks.
      - It is bitterly cold.
      - A hum sets your teeth on edge.
      - Static hisses in your earpiece.
  door look:
    entries: [a sliding hatch, a blast door, an iris door, a dented pressure door, a hatch with a hand wheel,
              a door marked with hazard stripes]
  secret door look:
    entries: [behind a loose panel, missing from the deck plan, warm to the touch, opened by a hidden badge reader]
