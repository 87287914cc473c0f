"""What the words at the top of a column mean."""

import re
from functools import lru_cache

from lootwright.formats.sheets.cells import plain, words

TOTAL = re.compile(
    r"(?i)(?:(?:grand |sub-?)?(?:totals?|sum)|summe|gesamt(?:summe)?|insgesamt|somme|suma|soma|totale|totaal|razem"
    r"|итого|всего|合計|合计|总计|總計|합계)"
    r"(?: (?:of )?(?:drop )?(?:weights?|chances?|probability|odds|rates?|percent|%))?(?: ?\(.*\))? ?[:=]?"
)
SORTS = ("type", "kind", "category", "rarity", "tier")  # which say what sort of item it is, and not which
NO_DROP = re.compile(r"\b(?:no ?drop|no loot|nothing|empty|none)\b")
_OF = r"(?:(?:drop|spawn|loot|pull|roll|base|relative|item|entry) ?){0,2}"
_COUNT = r"(?:quantity|qty|count|amount|amt)"
_THING = r"(?:items?|entry|results?|outcomes?|drops?|loot|rewards?|prizes?|treasures?|objects?|cards?)"
_OWNER = r"(?:monster|enemy|mob|creature|npc|boss|encounter|chest|container|source|banner)"
_MEANINGS = [
    (role, re.compile(pattern))
    for role, pattern in (
        ("range", r"(?:(?:die|dice|roll) )?(?:roll|die|dice|range|roll result)"),
        ("from", r"(?:roll |range )?(?:from|low)|(?:roll|range|die) (?:min|start)|(?:min|low) roll"),
        ("to", r"(?:roll |range )?(?:to|high)|(?:roll|range|die) (?:max|end)|(?:max|high) roll"),
        ("weight", rf"{_OF}(?:weights?|weighting|wt|frequency|freq|tickets)"),
        ("separate", r"separate chance|independent chance"),
        ("chance", rf"{_OF}(?:chances?|probability|probabilities|prob|odds|rates?|likelihood)(?: to (?:drop|spawn))?"),
        (
            "quantity",
            rf"{_OF}(?:{_COUNT}|quantities)|(?:item|drop) num|(?:number|num|no|#) (?:appearing|encountered)|how many",
        ),
        ("min", rf"min(?:imum)?|(?:drop )?(?:item )?(?:min(?:imum)? ?(?:{_COUNT}|num)|{_COUNT} ?min(?:imum)?)"),
        ("max", rf"max(?:imum)?|(?:drop )?(?:item )?(?:max(?:imum)? ?(?:{_COUNT}|num)|{_COUNT} ?max(?:imum)?)"),
        ("subtable", r"(?:sub|nested|child|linked|ref|next) ?table(?: id| name)?|table ref(?:erence)?|roll on"),
        ("table", r"(?:(?:loot|drop|spawn|parent) ?)?(?:table|pool)(?: ?id| ?name)?"),
        ("picks", r"picks|rolls|draws"),
        ("tags", r"tags?"),
        ("type", r"(?:(?:entry|drop|result) )?(?:type|kind)"),
        ("item", rf"(?:magic |drop )?{_THING}(?: ?name| list)?|names?"),
        ("item id", rf"(?:drop )?{_THING} ?id"),
        ("owner", rf"(?:drop |source )?{_OWNER}s?(?: name|(?: template| type)? id)?"),
        ("place", r"(?:zone|biome|area|location|region|dungeon|stage|(?:drop |loot )?group)(?: name| id)?"),
        ("text", r"description|text|label"),
        ("id", r"(?:row |u|uu|gu)?id|no|nr|index|row|number|#"),
    )
]
_TERM = r"[0-9]{0,3}d(?:[0-9]{1,6}|%|(?<=[0-9]d)f)(?:k[hl][0-9]{0,3})?"
_DICE = re.compile(rf"(?<![a-z0-9])({_TERM}(?: ?\+ ?{_TERM})*(?: ?[-+] ?[0-9]+)?)(?!\w)")
_ALTERED = re.compile(
    rf"(?<![a-z0-9])[0-9]{{0,3}}d[0-9]{{1,6}}(?:!|(?:k|d[hl]?|r|x|ro|min|max)[0-9]|\)? ?\+ ?(?!{_TERM})[a-z]"
    r"|.*\b(?:(?:dis)?adv(?:antage)?|lowest|highest|lower|higher|best|worst|exploding)\b)"
)
_PERCENT = re.compile(r"%|\b(?:in )?(?:percent(?:age)?s?|pct|perc)\b")
_WEIGHT_OF = re.compile(r"(?!.*\b(?:kg|lbs?|g|oz|pounds|carry|total|cumulative)\b)(?:.+ weights?|weights? .+)")
_ABOUT_ODDS = re.compile(r"chance|probab|\bodds\b|\brate\b|\bfreq|guarantee|\balways\b|cumulative")
_DESCRIBING = re.compile(
    r"(?:(?:item|display|short|long|base|sell|buy|gold|localized) )?(?:price|cost|value|desc|description|text|flavou?r"
    r"|notes?|comments?|effect|icon|image|sprite|colou?r|url|page|name|title|label|rarity|category|version|author)"
    r"(?: (?:text|path|url|gp|en))?"
)
_NEUTRAL = re.compile(r"\b(?:crit|critical|hit|block|dodge|parry|fire|attack|regen|proc)\b")


@lru_cache(maxsize=4096)
def meaning(heading: str) -> str:
    """A role, a hint at one (item id, owner, place, text, id, unclear), or ""."""
    if len(heading) > 80 or heading.lower().startswith("data."):
        return ""
    if die_in(heading):
        return "range"
    said = words(heading)
    bare = " ".join(_PERCENT.sub(" ", said).split())
    if bare != said and (not bare or re.fullmatch(_OF + "|of total", bare) or meaning(bare) == "chance"):
        return "percent"
    for role, pattern in _MEANINGS:
        if pattern.fullmatch(bare):
            return role
    if _WEIGHT_OF.fullmatch(said):
        return "weight"
    return "unclear" if _ABOUT_ODDS.search(said) and not _NEUTRAL.search(said) else ""


def die_in(heading: str) -> str | None:
    """The dice of a heading such as d100, Roll (2d6) or Level 1 (d20)."""
    text = plain(heading)
    match = _DICE.search(text) if len(text) <= 80 else None
    if match and (
        f"({match[1]})" in text or words(text.replace(match[1], "")) in ("", "roll", "die", "dice", "result")
    ):
        return match[1]
    return None


def dice_in(text: str) -> list[str]:
    """All that a heading or title mentions."""
    return _DICE.findall(plain(text[:200]))


def alters_dice(text: str) -> bool:
    """Whether it says more about the roll than a formula would, as "d20 + CR" and "4d6, drop lowest" do."""
    return _ALTERED.search(plain(text[:200])) is not None


def describes(heading: str) -> bool:
    """Whether it only tells about a thing, and surely not how often or how many of it drop."""
    return _DESCRIBING.fullmatch(words(heading)) is not None or heading.lower().startswith("data.")
