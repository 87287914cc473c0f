"""A deck and its dealer as one Lua or Luau module."""

import re
from functools import cache
from importlib.resources import files
from itertools import count

from lootwright.export.lua.declarations import as_annotations, declarations, with_any
from lootwright.export.lua.printer import Lua, quoted
from lootwright.export.packing import pack_version, packed
from lootwright.export.runtime import Extent, runtime
from lootwright.tables import Deck

PRELUDE = "objects.lua", "wholes.lua", "numbers.lua", "containers.lua", "text.lua", "patterns.lua", "json.lua"
_LAST_CASED = 0x2200  # past the Latin, Greek and Cyrillic letters, and the Kelvin sign


def module(deck: Deck, name: str, extent: Extent, is_luau: bool) -> str:
    faces = ["face", "dungeons"][: 1 + extent]
    types = declarations(deck, "".join(part(f"{each}.d.luau") for each in faces), extent)
    code = "\n".join([_runtime(extent, is_luau), *[part(f"{each}.lua") for each in faces]])
    text = packed(deck)
    level = next(signs for signs in ("=" * each for each in count(1)) if f"]{signs}]" not in text)
    data = f"py.VERSION, py.PACKED = {quoted(pack_version())}, [{level}[\n{text}\n]{level}]\n"
    if is_luau:
        return "\n".join(["--!strict", "--!nolint", types, with_any(code), data, "return game :: Game", ""])
    namespace = re.sub(r"^(?=\d)|\W", "_", name, flags=re.ASCII)
    ending = f"return game --[[@as {namespace}.Game]]"
    return "\n".join([as_annotations(types, namespace), "---@diagnostic disable", code, data, ending, ""])


def part(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


@cache
def _runtime(extent: Extent, is_luau: bool) -> str:
    prelude = map(part, [*PRELUDE, "words.lua", *["grids.lua"] * (extent >= Extent.DUNGEONS)])
    return "\n".join([*prelude, letter_cases(), Lua(runtime(extent), is_luau).text()])


def letter_cases() -> str:
    """Lua knows no letter past ASCII. Letters that change alike make runs, as text.lua reads them."""
    tables = []
    for name in "lower", "upper":
        runs: list[list[int]] = []
        spelled = []
        for code in range(_LAST_CASED):
            changed = getattr(chr(code), name)()
            if len(changed) > 1:
                spelled += [f"{{{code},{code},1,text={quoted(changed)}}}"] * (code < 0x200)
            elif added := ord(changed) - code:
                first, last, step, last_added = runs[-1] if runs else [0] * 4
                if added == last_added and (first == last or code - last == step):
                    runs[-1] = [first, code, code - last, added]
                else:
                    runs.append([code, code, 1, added])
        tables.append(f"{name} = {{{','.join(['{{{},{},{},{}}}'.format(*run) for run in runs] + spelled)}}}")
    return f"py.CASES = {{{', '.join(tables)}}}\n"
