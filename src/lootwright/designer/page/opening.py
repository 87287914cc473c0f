"""Open: choosing a file, and answering what its reader asks."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from nicegui import ui

from lootwright.advice import SetOption
from lootwright.designer.advice import for_page, in_words, offers, options_named
from lootwright.designer.page.dialogs import ask, confirm
from lootwright.designer.page.reader_options import OptionControls
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.widgets import box, button, outlined, text
from lootwright.errors import DeckError, LootwrightError, Place, Problem
from lootwright.formats.addresses import is_url
from lootwright.formats.registry import FORMATS, SUFFIXES, format_of

_FILES_SHOWN = 500
_PROBLEMS_SHOWN = 4
_HINT = "A deck, sheet, workbook, SQLite database, data pack or Foundry export. A new name starts a new deck."


async def open_file(tab: Tab, again: bool = False) -> None:
    """With `again`, it is the file that is open, with what its readers said of it."""
    async with tab.desk.lock:
        workspace, since = tab.workspace, tab.desk.revision
    warning = f"The unsaved work in {', '.join(map(workspace.shown, workspace.unsaved))} would be lost."
    if not workspace.edits or await confirm("Read it again?" if again else "Open another file?", warning, "Lose it"):
        await _OpenDialog(tab, since).run(again)


def readers_asked(tab: Tab) -> list[Problem]:
    """What the readers of the open deck could not read, and then what they guessed."""
    deck = tab.workspace.as_read
    found = [each for each in tab.reading.problems if options_named(each.fix)]
    found += dict.fromkeys(deck.unreadable.values()) if deck else ()
    for source in deck.sources if deck else ():
        found += [Problem("", remark, Place(source.name)) for remark in source.remarks]
    return found


class _OpenDialog:
    def __init__(self, tab: Tab, since: int) -> None:
        self.tab = tab
        self.since = since
        self.folder = tab.workspace.folder

    async def run(self, again: bool) -> None:
        async with ask("Open", _HINT, "Open", self._open) as self.submit:
            self.path: ui.input = outlined(ui.input("Path")).on("keydown.enter", self.submit)
            self.path.on("update:value", self._forget)
            self.listed = box("files")
            self.questions = box("questions")
            self.options = OptionControls()
            self._browse(self.folder)
            if again:
                self.path.value = self.tab.workspace.source
                self.options.fill(self.tab.workspace.options)
                self._ask(readers_asked(self.tab), is_wanted=True)

    @property
    def _file(self) -> str:
        typed = self.path.value or ""
        return typed if is_url(typed) else os.path.abspath(os.path.join(self.folder, os.path.expanduser(typed)))

    @property
    def _chosen(self) -> dict[str, Any]:
        return self.options.values(os.path.dirname(self._file))

    async def _open(self) -> bool:
        desk, file, options = self.tab.desk, self._file, self._chosen
        try:
            await desk.change(self.tab, lambda: desk.open(file, options), self.since)
        except LootwrightError as error:
            self._ask(error.problems if isinstance(error, DeckError) else [error.problem._replace(place=Place())])
            return False
        return True

    def _ask(self, problems: Sequence[Problem], is_wanted: bool = False) -> None:
        with self.questions.clear():
            for problem in problems[:_PROBLEMS_SHOWN]:
                self._show(problem)
            if problems[_PROBLEMS_SHOWN:]:
                text(f"… and {len(problems) - _PROBLEMS_SHOWN:,} more.", "muted")
        named = options_named(*[each.fix for each in problems])
        usable: frozenset[str] = frozenset()
        with suppress(LootwrightError):
            usable = FORMATS[format_of(self._file)].options
        is_wanted = is_wanted or bool(named or self._chosen or (usable and problems and problems[0].place.file))
        self.listed.set_visibility(not is_wanted)
        packs = [
            name for name, _ in _openable(os.path.dirname(self._file)) if Path(name).suffix in ("", ".zip", ".jar")
        ]
        packs = [name for name in packs if name != os.path.basename(self._file)]
        self.options.offer(usable if is_wanted else (), named, packs)

    def _show(self, problem: Problem) -> None:
        file, line, _, row = problem.place
        with box("question error" if problem.cause else "question").props("role=alert"):
            text(f"{os.path.basename(file)}{f', line {line}' * bool(line)}{f': {row:.120}' * bool(row)}", "muted")
            text(in_words(problem) if problem.cause else for_page(problem.fix))
            with box("buttons"):
                for label, option in offers(problem.fix).items():
                    _choice(label, None, partial(self._take, option))

    async def _take(self, option: SetOption) -> None:
        self.options.fill(option.applied(self._chosen))
        await self.submit()

    def _forget(self) -> None:
        """Options are for one file."""
        self.options.fill({})
        self._ask([])

    async def _choose(self, file: str) -> None:
        self.path.value = file
        await self.submit()

    def _browse(self, place: str) -> None:
        self.path.value = place + os.sep * (not place.endswith(os.sep))
        self._forget()
        with self.listed.clear():
            _choice("Up", "arrow_upward", partial(self._browse, os.path.dirname(place)))
            found = _openable(place)
            for name, is_folder in found[:_FILES_SHOWN]:
                action = partial(self._browse if is_folder else self._choose, os.path.join(place, name))
                _choice(name, "folder" if is_folder else "description", action)
            if found[_FILES_SHOWN:]:
                text(f"… and {len(found) - _FILES_SHOWN:,} more. Type the name above.", "muted")


def _choice(name: str, icon: str | None, action: Callable[[], object]) -> None:
    """The second click of a double click is dropped: by then something else lies under the pointer."""
    button(name, icon, None).on("click", lambda: action(), js_handler="(event) => event.detail > 1 || emit()")


def _openable(folder: str) -> list[tuple[str, bool]]:
    try:
        found = [(not it.is_dir(), it.name) for it in os.scandir(folder) if not it.name.startswith(".")]
    except OSError:
        return []
    return [
        (name, not is_file) for is_file, name in sorted(found) if not is_file or Path(name).suffix.lower() in SUFFIXES
    ]
