"""The fields of a TableResult of version 13, for an entry or for a result of any version."""

import json
import re
from collections.abc import Container, Mapping
from typing import Any

from lootwright.formats.foundry.links import Link, link_of
from lootwright.formats.foundry.markup import TEXT_KEYS, count_line, escaped, labelled, texts_of, with_count, wording
from lootwright.tables import Entry

FLAG = "lootwright"
NOTHING = {"type": "text", "name": "Nothing", "description": "", "flags": {FLAG: {"nothing": True}}}
_LINK_KEYS = ("documentUuid", "documentCollection", "documentId", "collection", "resultId")
_UUID = re.compile(r"(?:Compendium\.[\w-]+\.[\w-]+\.|(?=[A-Z]))(?:\w+\.)*[a-zA-Z0-9]{16}")
_IMAGE = re.compile(r"(?i)[^<>\"]+\.(?:apng|avif|bmp|gif|jpe?g|png|svg|tiff|webp)(?:\?[^<>\"]*)?")
_FORMATTING = re.compile(r"</?(?:p|br|hr|b|i|u|em|strong|sub|sup|ul|ol|li|h[1-6]|blockquote) ?/?>")


def upgraded(result: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    """As Foundry migrates it. `names` are those of documents that may not go along."""
    name, text, description = (labelled(text, names) for text in texts_of(result).values())
    link = link_of(result)
    link = link if link and link.identity else None
    if not name and (link or description):
        name, text = text, ""
    return _fields(name, description or text, link, result.get("img"), result.get("flags"))


def of_item(entry: Entry, dice: str, trusted: Container[str]) -> dict[str, Any]:
    """An image, a link and a description in its data become Foundry's own. `trusted` is HTML that came from there."""
    data = dict(entry.data) if isinstance(entry.data, Mapping) else {}
    link = _link_in(data)
    image = data.pop("img") if is_image(data.get("img")) else None
    flags = data.pop("flags") if _are_flags(data.get("flags")) else {}
    key = next((key for key in TEXT_KEYS[:0:-1] if isinstance(data.get(key), str)), None)
    name, description = _worded(entry.name, dice, data.pop(key) if key else "", trusted)
    kept = kept_flags(entry.replace(data=data or None) if isinstance(entry.data, Mapping) else entry)
    return _fields(name, description, link, image, flags | kept)


def of_link(name: str, identity: str, flags: dict[str, Any]) -> dict[str, Any]:
    return _fields(name, "", Link("", "RollTable", identity), None, flags)


def kept_flags(entry: Entry) -> dict[str, Any]:
    """What Foundry has no field for. Raises ValueError or TypeError if JSON cannot hold it."""
    kept = {key: value for key, value in (("tags", [*entry.tags] or None), ("data", entry.data)) if value is not None}
    return {FLAG: json.loads(json.dumps(kept, allow_nan=False))} if kept else {}


def is_image(path: object) -> bool:
    """Foundry refuses a document whose image has another extension."""
    return isinstance(path, str) and _IMAGE.fullmatch(path) is not None


def _fields(name: str, description: str, link: Link | None, image: object, flags: object) -> dict[str, Any]:
    return {
        "type": "document" if link else "text",
        "name": name,
        "description": description,
        **({"documentUuid": link.uuid} if link else {}),
        **({"img": image} if is_image(image) else {}),
        "flags": flags if isinstance(flags, dict) else {},
    }


def _link_in(data: dict[str, Any]) -> Link | None:
    """Takes it out of the data. One to a table is left from before the result became text."""
    given = {key: data[key] for key in _LINK_KEYS if isinstance(data.get(key), str)}
    link = link_of({"type": "document", **given})
    if link is None or link.kind == "RollTable" or not _UUID.fullmatch(link.uuid) or link.uuid == link.identity:
        return None
    for key in given:
        del data[key]
    return link


def _are_flags(value: object) -> bool:
    """Foundry's are a map for each package."""
    return isinstance(value, dict) and all(isinstance(each, dict) for each in value.values())


def _worded(item: str, dice: str, description: str, trusted: Container[str]) -> tuple[str, str]:
    """Its name, which Foundry shows as text, and its description, which is HTML."""
    says_item = wording({"description": description}).title == item
    is_formatted = (says_item or description.startswith("<p>")) and "<" not in _FORMATTING.sub("", description)
    if description in trusted or is_formatted:
        if says_item and (wording({"description": description}).quantity or "1") == dice:
            return "", description
        if says_item and (counted := with_count({"description": description}, dice)):
            return "", counted[1]
    elif description:
        description = f"<p>{escaped(description)}</p>"
    if wording({"name": item})[:2] != (item, None):  # it looks like markup
        return "", f"<p>{escaped(item)}</p>{description}{count_line(dice)}"
    return item, description + count_line(dice)
