"""A deck and its dealer as one C# file."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

from lootwright import limits
from lootwright.errors import UsageError
from lootwright.export.braces import quoted
from lootwright.export.csharp.printer import CSharp
from lootwright.export.data_types import data_types
from lootwright.export.packing import pack_version, packed
from lootwright.export.runtime import PUBLIC, Extent, runtime
from lootwright.formulas.dates import is_date
from lootwright.portable import FrozenDict
from lootwright.tables import Deck

_USED = [
    *["System", "System.Collections", "System.Collections.Generic", "System.Globalization", "System.Linq"],
    *[
        "System.Numerics",
        "System.Runtime.CompilerServices",
        "System.Text",
        "System.Text.RegularExpressions",
        "System.Threading",
    ],
]
_LETTERS = ("Lu", "Ll", "Lt", "Lm", "Lo")
_INHERITED = ("Equals", "Finalize", "GetHashCode", "GetType", "MemberwiseClone", "ReferenceEquals", "ToString")


def source(deck: Deck, namespace: str, extent: Extent) -> str:
    if not re.fullmatch(r"[A-Z][A-Za-z0-9_]*(\.[A-Z][A-Za-z0-9_]*)*", namespace) or "System" in namespace.split("."):
        fix = "Name it with a capital, and then letters and digits, as in Game.cs or Studio.Loot.cs."
        raise UsageError(f'the file\'s name becomes a namespace, which "{namespace}" cannot be', fix)
    text = packed(deck)
    if len(text) > limits.CSHARP_LETTERS:
        cause = f"the packed deck has {len(text):,} letters, more than the limit of {limits.CSHARP_LETTERS:,} for C#"
        raise UsageError(cause, "Split the deck, and build each part into an assembly of its own.")
    kinds = data_types(deck)
    lines = [
        "#pragma warning disable",
        f"namespace {namespace} {{",
        *[f"using global::{each};" for each in _USED],  # in here, so that a game's own names outside do not come first
        f"using static global::{namespace}.Py;",
        "",
        *_names("Tables", "The deck's tables.", deck.tables),
        *_names("Items", "All that the deck can drop.", deck.item_names),
        *_names("Tags", "The deck's tags.", deck.tags),
        *_names("Events", "The events that refill a table.", deck.events),
        "public sealed partial class Inputs {",
        *[_input(name, own, deck.inputs[own]) for name, own in _identifiers(deck.inputs, "Inputs").items()],
        "}",
        "",
        "public sealed partial class Variables {",
        *[_variable(name, own) for name, own in _identifiers(deck.variables, "Variables").items()],
        "}",
        "",
        "public sealed partial class Values {",
        *[_value(name, own, kinds[own]) for name, own in _identifiers(kinds, "Values").items()],
        "}",
        "",
        *[_part(name) for name in ("Containers.cs", "Numbers.cs", "Text.cs", "Words.cs", "Face.cs")],
        *[_part(name) for name in ("Grids.cs", "Dungeons.cs") if extent >= Extent.DUNGEONS],
        _runtime(extent),
        f"internal static class PyPacked {{ internal const string version = {quoted(pack_version())},",
        f"  text = {quoted(text)}; }}",
        "}",
    ]
    return "\n".join([*lines, ""])


@cache
def _runtime(extent: Extent) -> str:
    return CSharp(runtime(extent), PUBLIC).text()


def _value(identifier: str, key: str, kind: str) -> str:
    of = {"number": "double?", "text": "string", "bool": "bool?", "any": "object"}[kind]
    read = f"py_datum(this, {quoted(key)})"
    return f"  public {of} {identifier} => {f'py_maybe_number({read})' if kind == 'number' else f'{read} as {of}'};"


def _names(holder: str, summary: str, names: Iterable[str]) -> list[str]:
    constants = [f"  public const string {name} = {quoted(own)};" for name, own in _identifiers(names, holder).items()]
    return [f"/// <summary>{summary}</summary>", f"public static class {holder} {{", *constants, "}", ""]


def _input(identifier: str, name: str, default: Any) -> str:
    kinds = {bool: "bool", str: "string", tuple: "IEnumerable", FrozenDict: "IDictionary"}
    kind = "Date" if is_date(default) else kinds.get(type(default), "Number")
    read = f"py_input(this, {quoted(name)})"
    read = f"new {kind} {{ value = {read} }}" if kind in ("Number", "Date") else f"({kind})py_outward({read})"
    return f"  public {kind} {identifier} {{ get => {read}; set => py_set_input(this, {quoted(name)}, value); }}"


def _variable(identifier: str, name: str) -> str:
    return f"  public long {identifier} {{ get => this[{quoted(name)}]; set => this[{quoted(name)}] = value; }}"


def _identifiers(names: Iterable[str], holder: str) -> dict[str, str]:
    """Each name under its identifier: "goblin king" is GoblinKing. One that is taken gets _2, _3 and so on."""
    found, counts = {}, dict.fromkeys([holder, *_INHERITED], 1)
    for name in names:
        kept = [each if each in "0123456789" or _is_letter(each) else " " for each in name.removeprefix("minecraft:")]
        stem = "".join(word[0].upper()[0] + word[1:] for word in "".join(kept).split())[:200]
        stem = stem if stem[:1].isalpha() else f"_{stem}"
        counts[stem] = counts.get(stem, 0) + 1
        found[quoted(stem if counts[stem] == 1 else f"{stem}_{counts[stem]}")[1:-1]] = name
    return found


def _is_letter(character: str) -> bool:
    """By a Unicode that every compiler knows."""
    return ord(character) <= 0xFFFF and unicodedata.ucd_3_2_0.category(character) in _LETTERS


def _part(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")
