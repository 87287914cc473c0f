"""The words of a result: what its HTML, links and inline rolls come to, and how a count is written there."""

import html
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from lootwright.formats.die_tables import counted_item
from lootwright.formats.foundry.dice import from_foundry, is_formula
from lootwright.formats.harvest import field

TEXT_KEYS = ("name", "text", "description")  # version 13 has the first and the last, and those before it the other
TAG = re.compile(r"<[a-zA-Z/][^<>]*>")
_BLOCK = re.compile(r"</?(p|br|div|li|h\d|td)\b")
_LINK = re.compile(r"(?:@(\w+)|&(?:amp;)?[Rr]eference)\[((?:[^\[\]]|\[[^\[\]]*\])*+)\](?:\{([^{}]*)\})?")
_LABELLED_ROLL = re.compile(r"\[\[(?:[^\[\]]|\[[^\[\]]*\])*+\]\]\{([^{}]*)\}")
_DOCUMENT_LINKS = ("UUID", "Embed", "Compendium", "Actor", "Item", "JournalEntry", "Macro", "RollTable", "Scene")
_LEADING_ROLL = re.compile(
    rf"(?P<before>(?:\s|{TAG.pattern})*+)\[\[(?P<command>/r(?:oll)? )?(?P<dice>[0-9d+* -]+)\]\](?P<label>\{{(?P=dice))?"
)
_LEADING_POOL = re.compile(
    rf"(?:\s|{TAG.pattern})*+\[\[(?:/r(?:oll)? )?(?P<dice>\d{{1,3}}d\d{{1,3}}(?:r|x|k|d|cs)[^\[\]]{{0,40}})\]\](?!\{{)"
)
_COUNT_LINE = re.compile(r"<p>× (?:(\d{1,15})|\[\[([^\[\]]{1,200})\]\])</p>$")


class Wording(NamedTuple):
    """What a result gives. `texts` are its fields, less any line for its count."""

    title: str
    quantity: str | None
    texts: dict[str, str]


def wording(result: Mapping[str, Any], names: Mapping[str, str] = {}) -> Wording:
    """`names` are those of documents, by id, for the links that have no label."""
    texts, count = texts_of(result), None
    for key in TEXT_KEYS[1:]:
        if line := _COUNT_LINE.search(texts[key]):
            texts[key], count = texts[key][: line.start()], from_foundry(html.unescape(line[1] or line[2]))
    text = next((each for each in texts.values() if plain(each)), "")
    if count is None and (roll := _LEADING_ROLL.match(text)):
        die = "" if "d" in roll["dice"] else "1d"  # in an inline roll, a plain number counts too
        if counted := counted_item(die + plain(text if roll["label"] else roll["dice"] + text[roll.end() :], names)):
            return Wording(counted[1], re.sub("[x×]", "*", counted[0].removeprefix(die).replace(",", "")), texts)
    elif count is None and (roll := _LEADING_POOL.match(text)):
        dice = from_foundry(html.unescape(roll["dice"]))
        if is_formula(dice) and (counted := counted_item(f"1d6 {plain(text[roll.end() :], names)}")):
            return Wording(counted[1], dice, texts)
    return Wording(plain(text, names), count, texts)


def texts_of(result: Mapping[str, Any]) -> dict[str, str]:
    """Foundry takes a number there for text."""
    return {key: str(field(result, key, str | int | float, "")) for key in TEXT_KEYS}


def plain(text: str, names: Mapping[str, str] = {}) -> str:
    """As a player reads it. An inline roll with no label stays as it is written."""
    if "[" in text:
        text = _LINK.sub(lambda link: link[3] or _shown(link, names), _LABELLED_ROLL.sub(r"\1", text))
    return " ".join(html.unescape(TAG.sub(lambda tag: " " * bool(_BLOCK.match(tag[0])), text)).split())


def unlabelled(result: Any) -> set[str]:
    """The ids that its title may need the names of."""
    texts = [result.get(key) for key in TEXT_KEYS] if isinstance(result, dict) else []
    first = next((each for each in texts if each and isinstance(each, str)), "")
    return {_target(link) for link in _LINK.finditer(first) if not link[3] and link[1] in _DOCUMENT_LINKS}


def labelled(text: str, names: Mapping[str, str]) -> str:
    """With the name that Foundry shows for each link written out, as far as it is known."""
    return _LINK.sub(
        lambda link: link[0] + f"{{{_shown(link, names)}}}" * (link[3] is None and _target(link) in names), text
    )


def with_count(result: Mapping[str, Any], dice: str) -> tuple[str, str] | None:
    """The field to change so that a result gives this many, and its new text. None if there is no way."""
    title, _, texts = wording(result)
    for key, text in _countings(texts, dice):
        after = wording({**result, key: text})
        if (after.title, after.quantity or "1") == (title, from_foundry(dice)):
            return key, text
    return None


def count_line(dice: str) -> str:
    """A last paragraph, which counts a result of any name."""
    return "" if dice == "1" else f"<p>× {dice if dice.isdecimal() else f'[[{html.escape(dice)}]]'}</p>"


def escaped(text: str) -> str:
    """Foundry finds links and rolls after it has parsed the HTML, so a bracket gets an element of its own."""
    return html.escape(text, quote=False).replace("[", "<span>[</span>").replace("\n", "<br>")


def _countings(texts: dict[str, str], dice: str) -> Iterator[tuple[str, str]]:
    key = "text" if texts["text"] else "description"
    if roll := _LEADING_ROLL.match(texts[key]):
        rest = texts[key][roll.end() :]
        yield key, f"{roll['before']}[[{roll['command'] or ''}{dice}]]{'{' + dice if roll['label'] else ''}{rest}"
        yield key, roll["before"] + rest.lstrip() + count_line(dice)
    yield key, texts[key] + count_line(dice)


def _target(link: re.Match[str]) -> str:
    """An id; or, in older links, perhaps a name."""
    if link[1] in ("UUID", "Embed"):
        return re.split("[ #]", link[2])[0].rpartition(".")[2]
    return link[2].split(".", 2)[-1] if link[1] == "Compendium" else link[2]


def _shown(link: re.Match[str], names: Mapping[str, str]) -> str:
    if link[1] is None:  # a rule of D&D, such as &Reference[condition=prone apply=false]
        return re.sub(r"^\w+=| \w+=.*|\"", "", link[2])
    return html.escape(names[_target(link)]) if _target(link) in names else _target(link)
