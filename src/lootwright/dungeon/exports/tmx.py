"""A map for Tiled: for each floor a layer of tiles and one of objects, and a tile set to go beside the file."""

import json
from collections import defaultdict, deque
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from lootwright.dungeon.exports.drawing import find_doors
from lootwright.dungeon.exports.marks import GROUNDS, KINDS, Mark, find_flights, find_marks, pick_floors
from lootwright.dungeon.exports.png import encode, paint, pick_scale
from lootwright.dungeon.exports.sheet import PAPER, Sheet, box
from lootwright.dungeon.exports.symbols import door_lines, draw_doors, draw_mark, draw_steps
from lootwright.dungeon.grid.model import FLOOR, HALLWAY, TERRAIN, Cell
from lootwright.dungeon.queries.dungeon_map import DungeonMap
from lootwright.errors import printable

_DOWNHILL = {"steps east": (1, 0), "steps west": (-1, 0), "steps south": (0, 1), "steps north": (0, -1)}
_GROUND = {"rock": "#26221e", "wall": "#6f675c", "floor": PAPER, "hallway": "#e4ded2"}
TILES = [*_GROUND, "door across", "door upright", *_DOWNHILL, *KINDS, *GROUNDS]
_GID = {name: number for number, name in enumerate(TILES, 1)}
_SCALE = 32
_SYMBOL_CELLS = 1.5  # the widest symbol, which must fit in a tile

_Object = tuple[dict[str, object], dict[str, object]]  # attributes and properties


def to_tmx(dungeon: DungeonMap, floor: int | None, player: bool, scale: int | None, image: str) -> tuple[str, bytes]:
    """The map, and the picture of its tile set, which the map knows by the name `image`."""
    scale = pick_scale(len(TILES) * 16, scale, _SCALE)
    dungeon = dungeon.without_secrets() if player else dungeon
    floors, marks = pick_floors(dungeon, floor), find_marks(dungeon, player)
    size = {"width": dungeon.width, "height": dungeon.height}
    tile = {"tilewidth": scale, "tileheight": scale}
    root = _add(None, "map", version="1.8", orientation="orthogonal", renderorder="right-down", **size, **tile)
    _add_properties(root, {} if player else {"seed": str(dungeon.seed)})
    tile_set = _add(root, "tileset", firstgid=1, name="dungeon", **tile, tilecount=len(TILES), columns=len(TILES))
    _add(tile_set, "image", source=image, width=scale * len(TILES), height=scale)
    for number, name in enumerate(TILES):
        solid = name in ("rock", "wall") or not TERRAIN.get(name, True)
        _add_properties(_add(tile_set, "tile", id=number, type=name), {"walkable": not solid})

    objects = 0
    for place, number in enumerate(floors):
        shown = int(place == 0)
        layer = _add(root, "layer", id=2 * place + 1, name=f"floor {number}", **size, visible=shown)
        rows = ",\n".join(",".join(map(str, row)) for row in _ground(dungeon, number))
        _add(layer, "data", encoding="csv").text = f"\n{rows}\n"
        group = _add(root, "objectgroup", id=2 * place + 2, name=f"objects {number}", visible=shown)
        for attributes, properties in _objects(dungeon, number, marks[number], player, scale):
            objects += 1
            _add_properties(_add(group, "object", id=objects, **attributes), properties)
    root.attrib.update(nextlayerid=str(2 * len(floors) + 1), nextobjectid=str(objects + 1))
    indent(root, " ")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n', _tile_set(scale)


def _ground(dungeon: DungeonMap, floor: int) -> list[list[int]]:
    cells = dungeon.cells(floor)
    walls = sliding_window_view(numpy.pad(dungeon.transparent(floor), 1), (3, 3)).any(axis=(2, 3))
    choices = [_GID["floor"], _GID["hallway"], _GID["wall"]]
    tiles = numpy.select([cells == FLOOR, cells == HALLWAY, walls], choices, _GID["rock"])
    for name, places in dungeon.terrain(floor).items():
        for cell in places:
            tiles[cell.y, cell.x] = _GID[name]
    for x, y, upright in find_doors(dungeon, floor):
        tiles[int(y), int(x)] = _GID["door upright" if upright else "door across"]
    names = {way: name for name, way in _DOWNHILL.items()}
    for flight in find_flights(dungeon, floor):
        if flight.downhill in names:
            tiles[flight.cell.y, flight.cell.x] = _GID[names[flight.downhill]]
    rows: list[list[int]] = tiles.tolist()
    return rows


def _objects(dungeon: DungeonMap, floor: int, marks: list[Mark], player: bool, scale: int) -> Iterator[_Object]:
    stocked: dict[tuple[Cell, str], deque[dict[str, object]]] = defaultdict(deque)
    for room, number in () if player else zip(dungeon.rooms, dungeon.numbers, strict=True):
        if room.floor == floor:
            outline = {name: scale * getattr(room, name) for name in ("x", "y", "width", "height")}
            facts = {name: getattr(room, name) for name in ("shape", "depth", "elevation", "role")}
            yield {"name": room.id, "type": "room", **outline}, facts | {"number": number}
            for cell, pool, drop in room.contents:
                whole_drop = json.dumps(drop.to_json(), default=str)
                stocked[cell, drop.name].append({"pool": pool, "quantity": drop.quantity, "drop": whole_drop})
    for kind, cell, _, _, name, _ in marks:
        # Tiled places an object that has a tile by its bottom left corner.
        outline = {"x": cell.x * scale, "y": (cell.y + 1) * scale, "width": scale, "height": scale}
        pile = stocked[cell, name]
        yield {"name": name or kind, "type": kind, "gid": _GID[kind], **outline}, pile.popleft() if pile else {}


def _tile_set(scale: int) -> bytes:
    image = Image.new("RGBA", (scale * len(TILES), scale))
    for number, name in enumerate(TILES):
        image.paste(paint(_tile(name), scale, transparent=True).resize((scale, scale)), (number * scale, 0))
    return encode(image)


def _tile(name: str) -> Sheet:
    if name in KINDS:
        sheet = Sheet(_SYMBOL_CELLS, _SYMBOL_CELLS)
        middle = _SYMBOL_CELLS / 2
        draw_mark(sheet, Mark(name, Cell(0, 0, 0), KINDS[name].colour, ""), middle, middle)
        return sheet
    sheet = Sheet(1, 1)
    sheet.draw([box(-1, -1, 2, 2)], GROUNDS[name].colour if name in GROUNDS else _GROUND.get(name, _GROUND["hallway"]))
    if name == "floor":
        sheet.draw([box(0, 0, 1, 1)], "", "#ccc7bc", 0.06)
    elif name.startswith("door"):
        draw_doors(sheet, [door_lines(0.5, 0.5, name == "door upright")])
    elif name in _DOWNHILL:
        draw_steps(sheet, 0.5, 0.5, *_DOWNHILL[name])
    return sheet


def _add(parent: Element | None, tag: str, /, **attributes: object) -> Element:
    texts = {name: printable(str(value)) for name, value in attributes.items()}
    return Element(tag, texts) if parent is None else SubElement(parent, tag, texts)


def _add_properties(parent: Element, values: dict[str, object]) -> None:
    if values:
        properties = _add(parent, "properties")
        for name, value in values.items():
            kind = {bool: "bool", int: "int"}.get(type(value), "string")
            _add(properties, "property", name=name, type=kind, value=json.dumps(value) if kind == "bool" else value)
