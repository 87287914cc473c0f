"""The whole page, put together from its parts."""

from pathlib import Path

from nicegui import ui

from lootwright.designer.page.controls import Controls
from lootwright.designer.page.desk import Desk
from lootwright.designer.page.dungeon import DungeonScreen
from lootwright.designer.page.flow import FlowChart
from lootwright.designer.page.header import Header
from lootwright.designer.page.mistakes import Mistakes
from lootwright.designer.page.notices import Banners
from lootwright.designer.page.odds import OddsPanel
from lootwright.designer.page.source import Source
from lootwright.designer.page.study import StudyPanel
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.table_editor import DeckEditor, TableEditor
from lootwright.designer.page.tree import Tree
from lootwright.designer.page.trying import TryPanel
from lootwright.designer.page.widgets import box, named_tabs

ICON = "🎲"
_HERE = Path(__file__).parent


def build_page(desk: Desk, last_key: str) -> None:
    """`last_key` is from the address of a tab that is being reloaded."""
    ui.add_css(_HERE / "page.css")
    ui.add_head_html(f"<script>{(_HERE / 'keys.js').read_text('utf-8')}</script>")
    key, view = desk.new_view(last_key)
    ui.add_head_html(f"<script>history.replaceState(null, '', '?tab={key}')</script>")
    tab = Tab(desk, view)
    Header(tab)
    Banners(tab)
    with box("tables") as tables:
        Tree(tab)
        with box("middle"):
            editor = TableEditor(tab)
            deck_editor = DeckEditor(tab)
            FlowChart(tab)
        with box("right") as right:
            Controls(tab)
            chooser = named_tabs(["Odds", "Study", "Try"], lambda name: tab.look(panel=name))
            panels = {"Odds": OddsPanel(tab, editor.grid).frame, "Study": StudyPanel(tab).frame}
            panels["Try"] = TryPanel(tab).frame
    source = Source(tab)
    screens = {"Tables": tables, "Source": source.frame, "Dungeon": DungeonScreen(tab).frame}
    Mistakes(tab, source, [editor.grid, deck_editor.inputs, deck_editor.variables, deck_editor.checks])

    def arrange() -> None:
        chooser.value = view.panel
        for name, frame in (*screens.items(), *panels.items()):
            frame.set_visibility(name in (view.screen, view.panel))
        right.set_visibility(view.top is not None)
        tables.classes(**{"remove" if tab.reading.is_parsed else "add": "unread"})

    tab.follow(arrange)
    tab.refresh()
