"""A deck that is open for editing: its files, the unsaved work on them, and the steps back."""

import os
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from lootwright.balance.amending import Written, can_write_back, write_back
from lootwright.designer.copying import copies
from lootwright.designer.disk import DiskFile, write_new
from lootwright.designer.drafts import Edits
from lootwright.designer.history import History, Step
from lootwright.designer.merging import merge
from lootwright.designer.reading import Change, Reading
from lootwright.errors import LootwrightError, UsageError
from lootwright.formats import is_deck_file
from lootwright.formats.addresses import is_url, shown_name
from lootwright.formats.comparing import first_difference
from lootwright.formats.deck_writer import deck_text
from lootwright.formats.harvest import Harvest
from lootwright.formats.loading import load_included, load_quietly
from lootwright.formats.options import reader_options
from lootwright.formats.registry import GENRE_PREFIX, SYNTAXES
from lootwright.tables import Deck


class Workspace:
    """One deck, shared by every tab. It writes only when asked to, and never over what it has not seen.

    A file of another format becomes a new YAML deck, which has no file until it is saved.
    """

    def __init__(self, source: str, options: Mapping[str, Any] = {}) -> None:
        self.options = options  # for the readers of other formats
        self.imported_from: str | None = None
        self.original: Deck | None = None  # what its reader made of such a file
        self.imported: Deck | None = None  # if its own file can take new weights, chances and quantities
        self.is_written_back = False
        self.history = History()
        self.is_recovered = False  # whether the unsaved work is that of an earlier command
        self.conflicts: dict[str, DiskFile] = {}  # files that changed on disk under unsaved work, as they are now
        self._texts: dict[str, str] = {}
        self._others: dict[str, tuple[int, dict[str, Deck]]] = {}  # by name: its stamp, and a deck by its options
        if is_deck_file(source):
            self.name = os.path.abspath(source)
            if not os.path.isdir(os.path.dirname(self.name)):
                raise UsageError.at(source, "there is no such folder", "Check the path.")
            empty = DiskFile(self.name, text="{}\n" if source.lower().endswith(".json") else "")
            file = DiskFile.read(self.name) if os.path.lexists(self.name) else empty
            self._texts[self.name] = file.text or empty.text
        else:
            deck = load_quietly(source, **options)
            self.imported_from, self.original = shown_name(source), deck
            self.imported = deck if can_write_back(deck) else None
            self.name = _free_name(source)
            file = DiskFile(self.name)
            self._texts[self.name] = deck_text(deck, "yaml")
        self._disk = {self.name: file}
        self._first_text = self._texts[self.name]
        self.source = self.name if self.imported_from is None else _full_name(source)  # what would open it again
        self.reading = Reading(self.name, self._text, self._load_other)
        self.saved_deck = self.reading.deck

    @property
    def folder(self) -> str:
        return os.path.dirname(self.name)

    @property
    def unsaved(self) -> list[str]:
        """Of the files that the deck uses. A mistake may hide some includes, so then all count."""
        files = [
            (name, it) for name, it in list(self._disk.items()) if name in self.reading.texts or not self.reading.deck
        ]
        if self.imported_from and self.is_written_back and self._texts[self.name] == self._first_text:
            return []
        return [name for name, file in files if _differs(file, self._texts[name])]

    @property
    def edits(self) -> Edits:
        """The work that is nowhere on disk. The deck's own file is "", since an import's name is not settled."""
        pairs = {"" if name == self.name else name: (self._base(name), self._texts[name]) for name in self.unsaved}
        return {name: (base, text) for name, (base, text) in pairs.items() if base != text}

    @property
    def as_read(self) -> Deck | None:
        """The deck that has the readers' remarks, and the tables that they gave up on."""
        return self.original if self.imported_from else self.reading.last_deck

    def shown(self, file: str) -> str:
        """A file's name, from the deck's folder."""
        with suppress(ValueError):  # on another drive
            return os.path.relpath(file, self.folder) if os.path.isabs(file) else file
        return file

    def preview(self, change: Change) -> Reading:
        """What the deck would be."""

        def text_of(name: str) -> str:
            return change[name].text if name in change else self._text(name)

        change.outcome = change.outcome or Reading(self.name, text_of, self._load_other, self.reading, change)
        return change.outcome

    def apply(self, label: str, change: Change) -> None:
        if self._record(label, {name: file.text for name, file in change.items()}):
            self.reading = self.preview(change)

    def write(self, label: str, name: str, text: str, run: object = None) -> None:
        """A file's whole text. Writes of one `run` of typing are undone together."""
        if self._record(label, {name: text}, run):
            self._put({})

    def undo(self) -> None:
        if texts := self.history.undo(self._texts):
            self._put(texts)

    def redo(self) -> None:
        if texts := self.history.redo(self._texts):
            self._put(texts)

    def look_at_disk(self) -> list[str]:
        """Takes in changes to files with no unsaved work, and notes the others as conflicts. Gives the former."""
        taken = {}
        for name, file in list(self._disk.items()):
            try:
                now = self.conflicts.get(name, file).again()
            except LootwrightError:
                continue  # perhaps it is being written; saving looks again
            self.conflicts = {other: each for other, each in self.conflicts.items() if other != name}
            if now.data is None:
                self._disk[name] = file._replace(data=None)
            elif now.text in (file.text, self._texts[name]):
                self._disk[name] = now
            elif self._texts[name] == file.text:
                self._disk[name], taken[name] = now, now.text
            else:
                self.conflicts = {**self.conflicts, name: now}
        stale = [name for name, (stamp, _) in self._others.items() if stamp != _stamp(name)]
        for name in stale:
            del self._others[name]
        if taken or stale:
            self._put(taken)
            self._note_saved()
        return [*taken, *stale]

    def settle(self, name: str, *, keep_mine: bool) -> int:
        """Ends a conflict with both changes, or with the disk's alone. Gives the number of clashes."""
        if (now := self.conflicts.get(name)) is None:
            return 0
        self._texts[name], clashes = merge(self._disk[name].text, self._texts[name], now.text)
        if not keep_mine:  # so undo brings back my change beside theirs, and not in its place
            self._record(f"the discarding of your work in {self.shown(name)}", {name: now.text})
        self._put({})
        self._disk[name] = now
        self.conflicts = {other: each for other, each in self.conflicts.items() if other != name}
        self._note_saved()
        return clashes if keep_mine else 0

    def recover(self, edits: Edits) -> None:
        """Puts back the work of an earlier command, beside any change that the files have had since."""
        texts = {}
        for key, (base, text) in edits.items():
            name = key or self.name
            try:
                self._text(name)
            except LootwrightError:
                self._texts[name], self._disk[name] = base, DiskFile(name, text=base)
            is_gone = self._disk[name].data is None and not self.imported_from  # saving makes it again
            texts[name] = text if is_gone else merge(base, text, self._texts[name])[0]
        if self._record("the return of your unsaved work", texts):
            self.is_recovered = True
            self._put({})

    def discard(self) -> None:
        """Drops all unsaved work, as a step that can be undone."""
        self._record("the discarding of your work", {name: self._base(name) for name in self.unsaved})
        self.is_recovered = False
        self._put({})

    def save(self) -> list[str]:
        """Gives the files that it wrote."""
        self.look_at_disk()
        names = self.unsaved
        for name in names:
            now = self._disk[name].again()
            if now.data is not None and now.text != self._disk[name].text:
                raise UsageError(f"{self.shown(name)} changed on disk, so nothing was saved", "Choose what to keep.")
            if not now.is_writable:  # known before any is written: half of a rename would not load
                cause = f"{self.shown(name)} or its folder is read-only, so nothing was saved"
                raise UsageError(cause, f"Make it writable{', or use Save as' if name == self.name else ''}.")
        for name in names:
            self._disk[name] = self._disk[name].write(self._texts[name])
        self.history.end_run()
        self.source, self.imported_from, self.is_recovered = self.name, None, False
        self.saved_deck = self.reading.last_deck
        return names

    def save_as(self, file_name: str) -> list[str]:
        """Goes on in a new file beside this one. Every old file is left alone. Gives the files that it wrote."""
        if (
            Path(file_name).suffix.lower() not in SYNTAXES
            or Path(file_name).name != file_name
            or not file_name.isprintable()
        ):
            raise UsageError(
                "this is not a deck file's name", f"Give one with no folder, ending in {' '.join(SYNTAXES)}"
            )
        name = os.path.join(self.folder, file_name)
        texts = copies(self.reading, self.unsaved, name)
        for each in filter(os.path.lexists, reversed(texts)):
            raise UsageError(f"{self.shown(each)} is already there, and was left alone", "Choose another name.")
        copy = Reading(name, lambda it: texts[it] if it in texts else DiskFile.read(it).text, self._load_other)
        if self.reading.deck and not copy.deck:
            cause = f"{file_name} would not load, so it was not written: {copy.problems[0].cause}"
            raise UsageError(cause, copy.problems[0].fix)
        files = write_new(texts)
        self._texts.update(texts)
        self._disk = files
        self.name = self.source = name
        self.imported_from, self.is_recovered, self.conflicts, self.history = None, False, {}, History()
        self._put({})
        self._note_saved()
        return list(texts)

    def write_back(self, whole: str | None = None) -> Written:
        """To the files that it was imported from. It then shows what those hold, which may be rounded or scaled."""
        if self.imported is None or not isinstance(source := self.imported.source, Harvest):
            raise UsageError("this kind of file cannot be written back", "Save it as a deck.")
        if self.reading.deck is None:
            raise UsageError("the deck has mistakes, so nothing was written", "Mend them first.")
        written = write_back(self.imported, self.reading.deck, whole=whole)
        before, self.imported = self.imported, load_quietly(source.location, **source.options)
        if first_difference(before, self.imported):  # and not a pack beside a zip, which stays as it was
            self.write("the writing back", self.name, deck_text(self.imported, "yaml"))
        self._first_text, self.is_written_back, self.is_recovered = self._texts[self.name], True, False
        self.saved_deck = self.reading.deck
        return written

    def _base(self, name: str) -> str:
        """A file's text without the unsaved work."""
        return self._first_text if self.imported_from and name == self.name else self._disk[name].text

    def _record(self, label: str, texts: Mapping[str, str], run: object = None) -> bool:
        """Takes the texts as one step, if they are new."""
        after = {name: text for name, text in texts.items() if text != self._texts[name]}
        if after:
            self.history.record(Step(label, {name: self._texts[name] for name in after}, after), run)
            self._texts.update(after)
        return bool(after)

    def _put(self, texts: Mapping[str, str]) -> None:
        self._texts.update(texts)
        self.reading = Reading(self.name, self._text, self._load_other, self.reading)

    def _note_saved(self) -> None:
        def saved_text(name: str) -> str:
            self._text(name)
            return self._disk[name].text

        self.saved_deck = (Reading(self.name, saved_text, self._load_other) if self.unsaved else self.reading).deck

    def _text(self, name: str) -> str:
        if name not in self._disk:
            file = DiskFile.read(name)
            self._texts[name], self._disk[name] = file.text, file
        return self._texts[name]

    def _load_other(self, name: str, own: Mapping[str, Any]) -> Deck:
        _, readings = self._others.setdefault(name, (_stamp(name), {}))
        if repr(own) not in readings:
            readings[repr(own)] = load_included(name, own, reader_options(self.options))
        return readings[repr(own)]


def _differs(file: DiskFile, text: str) -> bool:
    return text.strip() not in ("", "{}") if file.data is None else text != file.text


def _stamp(name: str) -> int:
    with suppress(OSError):
        return os.stat(name).st_mtime_ns
    return 0


def _full_name(source: str) -> str:
    return shown_name(source) if is_url(source) or source.startswith(GENRE_PREFIX) else os.path.abspath(source)


def _free_name(source: str) -> str:
    if is_url(source) or source.startswith(GENRE_PREFIX):
        stem = os.path.abspath("deck" if is_url(source) else source.removeprefix(GENRE_PREFIX))
    else:
        stem = os.path.splitext(os.path.abspath(source))[0]
    names = (f"{stem}{f'-{number}' if number > 1 else ''}.yaml" for number in count(1))
    return next(name for name in names if not os.path.lexists(name))
