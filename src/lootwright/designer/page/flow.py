"""The flow chart, from the table whose odds are shown down to its items."""

from collections.abc import Callable

from nicegui.events import GenericEventArguments

from lootwright.designer.figures import Flow, FlowNode, flow
from lootwright.designer.page.calculation import Calculation
from lootwright.designer.page.numbers import percent
from lootwright.designer.page.tab import Tab
from lootwright.designer.page.widgets import FlowWidget, box, icon_button, text


class FlowChart:
    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.nodes: list[FlowNode] = []
        with box("flow") as self.frame:
            with box("heading"):
                self.caption = text("", "caption name")
                icon_button("Show or hide the flow chart", "expand_more", lambda: tab.look(flows=not tab.view.flows))
            error = text("", "error")
            self.widget = FlowWidget().on("choose", self._choose)
            self.note = text("", "muted")
        self.calculation = Calculation(tab, error, self.widget, self.note)
        tab.follow(self._arrange)
        tab.follow_later(self.refresh)

    async def refresh(self) -> None:
        if self.tab.view.flows:
            await self.calculation.update(self._show, flow, self.tab.question(self.tab.reading.deck, self.tab.view.top))

    def _arrange(self) -> None:
        view = self.tab.view
        self.frame.set_visibility(bool(view.table))
        self.frame.classes(**{"remove" if view.flows else "add": "folded"})
        self.caption.text = f"From {self.tab.short_top(view.top)} to its items"
        self.calculation.is_about(view.top)

    def _show(self, found: Flow) -> None:
        self.nodes = _in_order(found)
        self.note.text = f"The {found.items_left_out:,} rarest items are left out." if found.items_left_out else ""
        numbers = {node: number for number, node in enumerate(self.nodes)}
        shorten: list[Callable[[str], str]] = [self.tab.short_top, self.tab.short_item]
        nodes = [
            {
                "kind": node.kind,
                "depth": node.depth,
                "label": f"{found.more[node]} more" if node.kind == "more" else shorten[node.kind == "item"](node.name),
                "figure": percent(found.chances[node.name]) if node.kind == "item" else "",
            }
            for node in self.nodes
        ]
        links = [(numbers[start], numbers[end], value) for (start, end), value in found.links.items()]
        self.widget.show(graph={"nodes": nodes, "links": links})

    def _choose(self, event: GenericEventArguments) -> None:
        for kind, name, _ in self.nodes[event.args["index"] :][:1]:
            if kind == "item":
                self.tab.study(name)
            elif name in self.tab.reading.homes:
                self.tab.look(table=name)


def _in_order(found: Flow) -> list[FlowNode]:
    """Each table's own beside each other, widest first, so that few ribbons cross."""
    below: dict[FlowNode, list[FlowNode]] = {}
    for start, end in sorted(found.links, key=lambda link: (link[1].kind == "more", -found.links[link])):
        below.setdefault(start, []).append(end)
    order: dict[FlowNode, None] = {}
    waiting = [node for node in below if node.depth == 0]
    while waiting:
        if (node := waiting.pop()) not in order:
            order[node] = None
            waiting += reversed(below.get(node, ()))
    return list(order)
