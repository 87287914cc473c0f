"""Finds the roll tables in a file, a folder or a zip, and knows where each is stored."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from lootwright.errors import DeckError, LootwrightError, Place, Problem
from lootwright.formats.bundles import Bundle, ZipBundle, has_clue, parse_document
from lootwright.formats.foundry.packs import LEVELDB_FILE, NEDB_START, how_to_unpack, leveldb_documents, nedb_documents
from lootwright.formats.harvest import some_of
from lootwright.tables.origin import Path

_TEXTS = (".json", ".yaml", ".yml", ".db")
_MANIFESTS = ("module.json", "system.json", "world.json")
_HOLDERS = ("RollTable", "Adventure")  # the types of pack that have tables
_RESULT_KEY = "!tables.results!"
_RESULT_KEYS = frozenset({"_id", "text", "drawn", "documentUuid", "documentId", "resultId"})
_CLUE = re.compile(rb"""results(?:["']?\s*:|!)""")
_ID = re.compile(rb"""_id["']?\s*:\s*["']?(\w+)""")


class Spot(NamedTuple):
    """Where a table or a result is: in a text file, on a line of a NeDB pack, or in the folder of a LevelDB pack."""

    file: str
    line: int = 0
    path: Path = ()
    is_leveldb: bool = False

    def inside(self, *keys: str | int) -> "Spot":
        return self._replace(path=(*self.path, *keys))

    @property
    def is_packed(self) -> bool:
        return self.is_leveldb or self.line > 0

    @property
    def pack(self) -> str:
        """For a source file, its folder."""
        return self.file.removesuffix(".db") if self.is_packed else os.path.dirname(self.file)


class Stored(NamedTuple):
    """A RollTable, with its results in it even where they are stored apart."""

    document: dict[str, Any]
    spot: Spot
    results: list[Spot]


def tables_in(document: Any, path: Path = ()) -> Iterator[tuple[Path, dict[str, Any]]]:
    """The document itself, those of a list, or those of an Adventure."""
    if is_roll_table(document):
        yield path, document
    elif isinstance(document, dict) and isinstance(document.get("tables"), list):
        yield from tables_in(document["tables"], (*path, "tables"))
    elif isinstance(document, list):
        yield from (((*path, index), each) for index, each in enumerate(document) if is_roll_table(each))


def is_roll_table(document: Any) -> bool:
    """A game's own file may have a name and results too, but words them in its own way."""
    if not isinstance(document, dict) or not isinstance(results := document.get("results"), list):
        return False
    is_worded_so = (isinstance(each, dict) and not _RESULT_KEYS.isdisjoint(each) for each in results)
    return "formula" in document or ("name" in document and ("_id" in document or not results or any(is_worded_so)))


class Storage:
    """A module, or any part of one. `problems` and `remarks` are filled by `tables()`."""

    def __init__(self, path: str) -> None:
        self.problems: list[Problem] = []
        self.remarks: list[str] = []
        self.is_zip = path.lower().endswith(".zip") and not os.path.isdir(path)
        self.is_one_file = not self.is_zip and not os.path.isdir(path)
        self.bundle = Bundle("") if self.is_one_file else ZipBundle(path) if self.is_zip else Bundle(path)
        self.files = [path] if self.is_one_file else self.bundle.names(("",))

    def has_tables(self) -> bool:
        """Or a pack that may have some."""
        return bool(self._leveldbs) or any(any(tables_in(each)) for each, _ in self._in_texts(self._texts))

    def tables(self) -> list[Stored]:
        documents, migrated = [], set()
        for folder in self._leveldbs:
            if self._declared.get(folder, ("", _HOLDERS[0]))[1] in _HOLDERS:
                try:
                    documents += self._in_leveldb(folder, ("!tables", "!adventures!"))
                    migrated.add(f"{folder}.db")  # Foundry leaves the old pack beside the new, and never reads it
                except LootwrightError as error:
                    self._give_up(folder, error)
        documents = [*self._in_texts([name for name in self._texts if name not in migrated]), *documents]
        apart = {
            (spot.pack, each["_key"]): (each, spot)
            for each, spot in documents
            if isinstance(each, dict) and str(each.get("_key")).startswith(_RESULT_KEY)
        }
        found = [
            _joined(table, spot.inside(*path), apart) for each, spot in documents for path, table in tables_in(each)
        ]
        self._note_missing_packs(found)
        return self._without_copies(found)

    @property
    def pack_types(self) -> dict[str, str]:
        """What the manifest says that each compendium holds, by its id."""
        return dict(self._declared.values())

    def pack_id(self, spot: Spot) -> str:
        """The last part of the id of its compendium, or else the name of its folder or file."""
        declared = (each for path, (each, _) in self._declared.items() if self._label(path) == spot.pack)
        return next(declared, os.path.basename(spot.pack)).rpartition(".")[2]

    def names_of(self, identities: set[str]) -> dict[str, str]:
        """Of documents of any type, as far as they are here."""
        wanted, documents = {each.encode() for each in identities}, list[Any]()
        for name in self._texts if wanted else ():
            with suppress(LootwrightError):
                if not wanted.isdisjoint(_ID.findall(data := self.bundle.read(name))):
                    documents += [each for each, _ in self._parsed(name, data)[0]]
        for folder in self._leveldbs if wanted else ():
            with suppress(LootwrightError):
                kinds = ("!actors!", "!items", "!journal", "!tables!")
                documents += [each for each, _ in self._in_leveldb(folder, kinds)]
        names: dict[str, str] = {}
        for each in documents:  # which grows by the documents that are embedded in these
            if isinstance(each, dict):
                documents += [inner for value in each.values() if isinstance(value, list) for inner in value]
                if str(each.get("_id")) in identities and isinstance(each.get("name"), str):
                    names.setdefault(each["_id"], each["name"])
        return names

    @cached_property
    def _texts(self) -> list[str]:
        return [name for name in self.files if name.lower().endswith(_TEXTS)]

    @cached_property
    def _leveldbs(self) -> dict[str, list[str]]:
        """The files of each, by its folder."""
        folders = defaultdict(list)
        for match in filter(None, map(LEVELDB_FILE.fullmatch, self.files)):
            folders[match[1] or ""].append(match[0])
        return {
            folder: files
            for folder, files in folders.items()
            if posixpath.basename(folder) != "lost"  # where a repair puts what it could not use
            if any(not each.endswith(".log") for each in files)
        }

    @cached_property
    def _declared(self) -> dict[str, tuple[str, str]]:
        """The id and the type of each pack that a manifest lists, by its path without ".db"."""
        packs = {}
        for name in self.files:
            if posixpath.basename(name) in _MANIFESTS:
                with suppress(LootwrightError, LookupError, TypeError, AttributeError):
                    manifest = self.bundle.document(name)
                    for pack in manifest["packs"]:
                        path = (pack.get("path") or f"packs/{pack['name']}").lstrip("/").removesuffix(".db")
                        packs[posixpath.normpath(posixpath.join(posixpath.dirname(name), path))] = (
                            f"{manifest.get('id') or manifest.get('name')}.{pack['name']}",
                            str(pack.get("type") or pack.get("entity")),
                        )
        return packs

    def _label(self, folder: str) -> str:
        return self.bundle.label(folder) if folder else self.bundle.path

    def _in_leveldb(self, folder: str, prefixes: tuple[str, ...]) -> list[tuple[Any, Spot]]:
        spot = Spot(self._label(folder), is_leveldb=True)
        return [(each, spot) for each in leveldb_documents(self.bundle, self._leveldbs[folder], prefixes)]

    def _in_texts(self, names: Iterable[str]) -> Iterator[tuple[Any, Spot]]:
        """Most files of a game system hold other things, and are not parsed."""
        for name in names:
            place = Place(self.bundle.label(name))
            try:
                if has_clue(data := self.bundle.read(name), _CLUE) or self.is_one_file:
                    documents, broken = self._parsed(name, self.bundle.counted(data))
                    self.problems += [Problem("not valid JSON", "Mend it.", place._replace(line=at)) for at in broken]
                    yield from documents
            except DeckError as error:
                self.problems.append(error.problems[0])
            except LootwrightError as error:
                self.problems.append(Problem(error.cause_within(place.file), error.fix, place))

    def _parsed(self, name: str, data: bytes) -> tuple[list[tuple[Any, Spot]], list[int]]:
        """Its documents, and its broken lines."""
        label = self.bundle.label(name)
        if not name.lower().endswith(".db"):
            return [(parse_document(data, label), Spot(label))], []
        documents, broken = nedb_documents(data if NEDB_START.match(data) else b"")
        return [(each, Spot(label, line)) for line, each in documents.items()], broken

    def _give_up(self, folder: str, error: LootwrightError) -> None:
        label = self._label(folder)
        unzipped = "unzip the module, and " if self.is_zip else ""
        pack = os.path.join(os.path.splitext(self.bundle.path)[0], folder) if self.is_zip else label
        fix = error.fix or f"Or {unzipped}unpack it with Foundry's own command: {how_to_unpack(pack)}"
        self.problems.append(Problem(error.cause, fix, Place(label)))
        if f"{folder}.db" in self.files:
            self.remarks.append(f"Took {label}.db in place of the LevelDB pack beside it, which may be newer.")

    def _note_missing_packs(self, found: list[Stored]) -> None:
        """A pack that is built from sources counts as here if a folder of them has its name."""
        folders = {part.removesuffix(".db") for each in found for part in re.split(r"[/\\]", each.spot.file)}
        missing = [
            identity
            for path, (identity, kind) in self._declared.items()
            if kind == "RollTable" and path not in self._leveldbs and f"{path}.db" not in self.files
            if folders.isdisjoint({posixpath.basename(path), identity.rpartition(".")[2]})
        ]
        if missing:
            self.remarks.append(f"The manifest lists packs of tables that are not here: {some_of(missing)}.")

    def _without_copies(self, found: list[Stored]) -> list[Stored]:
        """A checkout has a table in its sources, and again in the pack that was built from them."""
        sources = defaultdict(list)
        for each in found:
            if not each.spot.is_packed and each.document.get("_id"):
                sources[_identity(each)].append(odds_keys(each))
        copies = [each for each in found if each.spot.is_packed and _identity(each) in sources]
        if stale := [each.document.get("name") for each in copies if odds_keys(each) not in sources[_identity(each)]]:
            self.remarks.append(f"Took the sources of {some_of(stale)}, though a pack has other versions.")
        return [each for each in found if not each.spot.is_packed or _identity(each) not in sources]


def odds_keys(table: Stored) -> object:
    """What two copies of a table have in common."""
    keys = ("range", "name", "text", "description")
    results = [[each.get(key) for key in keys] for each in table.document["results"] if isinstance(each, dict)]
    return table.document.get("formula"), sorted(map(repr, results))


def _identity(table: Stored) -> str:
    return repr((table.document.get("_id"), table.document.get("name")))


def _joined(table: dict[str, Any], spot: Spot, apart: dict[tuple[str, str], tuple[Any, Spot]]) -> Stored:
    """In LevelDB, and in sources that mirror it, a table has only the ids of its results."""
    results = []
    for index, result in enumerate(table["results"]):
        key = f"{_RESULT_KEY}{table.get('_id')}.{result}" if isinstance(result, str) else ""
        results.append(apart.get((spot.pack, key)) or (result, spot.inside("results", index)))
    return Stored({**table, "results": [result for result, _ in results]}, spot, [place for _, place in results])
