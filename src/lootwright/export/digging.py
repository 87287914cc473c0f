"""What a game asks of dungeons, in plain data. It runs in the exported code."""

from collections.abc import Iterable
from typing import Any

from lootwright import limits
from lootwright.dealing import Dealer
from lootwright.dungeon.digging.dig import dig
from lootwright.dungeon.exports.json_file import from_json, to_json
from lootwright.dungeon.grid.model import Cell, DungeonError, Lock
from lootwright.dungeon.level import Dungeon
from lootwright.dungeon.planning.vaults import Vault
from lootwright.errors import did_you_mean
from lootwright.export.packs import GameDeck, letters_in, parsed
from lootwright.sampling import Seed
from lootwright.tables import Deck

_OPTIONS = [
    *["style", "options", "size", "rooms", "floors", "locks", "loops", "secrets", "sides", "shapes", "vaults"],
    *["inputs", "pools", "difficulty", "deck", "dealer", "empty"],
]
_VAULT_KEYS = ["plan", "legend", "name", "text", "chance", "turn"]


def dug(seed: Any, given: Any, own: GameDeck) -> Dungeon:
    """`own` stocks it, unless the options have a GameDeck or a Dealer, or say that it is empty."""
    options = _known({} if given is None else given, _OPTIONS, "options of dig")
    deck, dealer, is_empty = options.pop("deck", None), options.pop("dealer", None), options.pop("empty", False)
    if not isinstance(is_empty, bool):
        raise DungeonError(f"empty is true or false, not {is_empty!r:.40}")
    if (deck is not None) + (dealer is not None) + bool(is_empty) > 1:
        raise DungeonError("deck, dealer and empty each say what stocks the rooms", "Give one of them.")
    if is_empty and any(name in options for name in ("inputs", "pools", "difficulty")):
        raise DungeonError("empty leaves no use for inputs, pools or difficulty", "Leave out one or the other.")
    if not is_empty:
        options["deck"] = _stock(own if deck is None else deck, dealer)
    if isinstance(options.get("vaults"), list):
        options["vaults"] = [Vault(**_known(each, _VAULT_KEYS, "keys of a vault")) for each in options["vaults"]]
    return dig(seed, **options)


def loaded(given: Any) -> Dungeon:
    """From a dungeon file's text, or from its JSON."""
    dungeon: Dungeon = from_json(_as_json(given), _empty)
    return dungeon


def loaded_with_file(given: Any) -> tuple[Dungeon, Any]:
    """Its file has the keys that a game added."""
    data = _as_json(given)
    dungeon: Dungeon = from_json(data, _empty)
    return dungeon, _with_added(to_json(dungeon), data)


def inputs_of(given: dict[str, Any], own: GameDeck) -> Any:
    """Those of the deck that these options of dig stock from."""
    stock = _stock(given.get("deck") or own, given.get("dealer"))
    if isinstance(stock, Dealer):
        dealer: Dealer = stock
        return dealer.deck.inputs
    deck: Deck = stock
    return deck.inputs


def walk(dungeon: Dungeon, origin: Any, target: Any, keys: Any) -> list[Cell] | None:
    """`keys` are names, or the dungeon's own keys, or a map of whether each name is held."""
    if isinstance(keys, dict):
        keys = [keys] if isinstance(keys.get("key"), str) else [name for name in keys if keys[name]]
    if isinstance(keys, list):
        keys = [key.get("key", key) if isinstance(key, dict) else key for key in keys]
    return dungeon.path(origin, target, keys=keys)


def shut(dungeon: Dungeon, secrets: list[Any], barred: list[Any], locks: list[tuple[Any, str]]) -> Dungeon:
    """With the doors that the game still has as such."""
    dungeon.secrets = [dungeon.cell(dungeon.index(place)) for place in secrets]
    dungeon.barred = [dungeon.cell(dungeon.index(place)) for place in barred]
    dungeon.locks = [Lock(dungeon.cell(dungeon.index(place)), key) for place, key in locks]
    return dungeon


def room_id_at(dungeon: Dungeon, place: Any) -> int:
    """-1 for none."""
    return dungeon._ids[dungeon.index(place)]


def _as_json(given: Any) -> Any:
    if isinstance(given, str) and letters_in(given) > limits.DUNGEON_FILE_BYTES:
        raise DungeonError(f"the dungeon file has more than the limit of {limits.DUNGEON_FILE_BYTES:,} letters")
    data = parsed(given) if isinstance(given, str) else given
    if data is None:
        raise DungeonError("this is not JSON", "Load a dungeon that was saved as .json.")
    return data


def _empty(seed: Seed, width: int, height: int, floors: int) -> Dungeon:
    return Dungeon(seed, width, height, floors)


def _with_added(file: Any, given: Any) -> Any:
    if isinstance(file, dict) and isinstance(given, dict):
        for key in given:
            file[key] = _with_added(file[key], given[key]) if key in file else given[key]
    elif isinstance(file, list) and isinstance(given, list) and len(file) == len(given):
        return [_with_added(file[at], given[at]) for at in range(len(file))]
    return file


def _stock(deck: Any, dealer: Any) -> Any:
    if not (isinstance(deck, GameDeck) if dealer is None else isinstance(dealer, Dealer)):
        raise DungeonError("deck is a Deck, and dealer a Dealer", "Give what this file's own calls made.")
    return GameDeck.program(deck).deck if dealer is None else dealer


def _known(given: Any, names: Iterable[str], what: str) -> dict[str, Any]:
    """Without those that are null."""
    if not isinstance(given, dict):
        raise DungeonError(f"the {what} are given by name, not as {given!r:.40}", did_you_mean("", names, what))
    for name in given:
        if name not in names:
            raise DungeonError(f"{name!r:.40} is not among the {what}", did_you_mean(name, names, what))
    return {name: value for name, value in given.items() if value is not None}
