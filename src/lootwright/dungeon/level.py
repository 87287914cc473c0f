"""The Dungeon: a map, and the files that it can be written as."""

from typing import Any

from lootwright.dungeon.queries.dungeon_map import DungeonMap
from lootwright.files import FilePath


class Dungeon(DungeonMap):
    """A grid of cells on one or more floors, and the graph of its rooms. `dig` makes one.

    Its lists are `rooms`, `hallways`, `stairs`, `locks`, `keys`, and `main_path`, the ids of the rooms
    from `start` to `goal`. Arrays are indexed [y, x].
    """

    def to_json(self) -> dict[str, Any]:
        from lootwright.dungeon.exports.json_file import to_json

        return to_json(self)

    @staticmethod
    def from_json(data: Any) -> "Dungeon":
        from lootwright.dungeon.exports.json_file import from_json

        return from_json(data, Dungeon)

    @staticmethod
    def load(path: FilePath) -> "Dungeon":
        """Read a dungeon that was saved as JSON."""
        from lootwright.dungeon.exports.json_file import read_json

        return read_json(path, Dungeon)

    def to_text(self, *, floor: int | None = None, player: bool = False) -> str:
        from lootwright.dungeon.exports.text import to_text

        return to_text(self, floor, player)

    def to_svg(self, *, floor: int | None = None, player: bool = False, scale: int | None = None) -> str:
        from lootwright.dungeon.exports.svg import to_svg

        return to_svg(self, floor, player, scale)

    def to_html(self, *, floor: int | None = None, player: bool = False) -> str:
        from lootwright.dungeon.exports.page import to_html

        return to_html(self, floor, player)

    def to_png(self, *, floor: int | None = None, player: bool = False, scale: int | None = None) -> bytes:
        from lootwright.dungeon.exports.png import to_png

        return to_png(self, floor, player, scale)

    def save(
        self,
        path: FilePath,
        *,
        floor: int | None = None,
        player: bool = False,
        scale: int | None = None,
        force: bool = False,
    ) -> None:
        """Write it, as the extension says: .json, .txt, .svg, .png, .md, .html, .tmx, .dd2vtt or .foundry.json.

        `floor` picks one floor, `player` leaves out what players should not know, and `scale` is pixels a cell.
        A file that holds something else is replaced only with `force`.
        """
        from lootwright.dungeon.exports import save

        save(self, path, floor, player, scale, force)

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<Dungeon {self.seed!r}: {self.width}x{self.height}x{self.floors}, {len(self.rooms)} rooms>"

    def _repr_svg_(self) -> str:
        return self.to_svg()
