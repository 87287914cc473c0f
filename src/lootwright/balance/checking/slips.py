"""What loads, and is likely a slip: a percent sign left out, a decimal comma, a word that is misspelt."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from lootwright.balance.checking.remarks import Draft, draft
from lootwright.formulas import Formula, arithmetic, nodes
from lootwright.tables import Deck, Entry, Table
from lootwright.tables.origin import Origin
from lootwright.tables.parts import data_of
from lootwright.tables.slips import first_value, is_whole, mixed_weights, percent_weights
from lootwright.wording import percent

_ROUNDED_AT_A_COMMA = re.compile(r"(?i)round\s*\(.*[-+*/]\s*([0-9]+),([3-9]|[0-9]{2,})\s*\)")
_SHORTEST_WORD = 4  # shorter ones, such as hp and xp, are often alike
Placed = tuple[Origin, Formula]


def likely_slips(deck: Deck) -> Iterator[Draft]:
    formulas: list[Placed] = []
    for table in deck.tables.values():
        yield from _mixed_weights(table)
        formulas += [(table.origin.inside(*path), each) for path, each in table.formulas()]
        for index, entry in enumerate(table.entries):
            origin = table.entry_origin(index)
            formulas += [(origin.inside(*path), each) for path, each in entry.formulas() if each.constant is None]
            if entry.chance is not None and entry.chance.constant is None:
                yield from _large_chance(
                    origin, entry.chance, {**deck.inputs, **deck.variables, "misses": 0, "left": entry.stock}
                )
    for origin, formula in formulas:
        if found := _ROUNDED_AT_A_COMMA.search(formula.text):
            cause = f"this rounds to {found[2]} decimals"
            fix = f"For a number, write {found[1]}.{found[2]}. If decimals are meant, put a space after the comma."
            yield draft("warning", "decimal-comma", origin, cause, fix)
    yield from _misspelt_words(deck, formulas)
    yield from _misspelt_keys(deck, formulas)


def _large_chance(origin: Origin, chance: Formula, scope: dict[str, Any]) -> Iterator[Draft]:
    steps = [{name: scope[name] + 1} for name in sorted(chance.names) if type(scope.get(name)) is int]
    for step in [{}, *steps * is_whole(chance, scope)]:
        if 1 < (value := first_value(chance, scope | step)) != 100:
            where = "".join(f"when {name} is {each}" for name, each in step.items()) or "with the default inputs"
            cause = f"this chance comes to {float(100 * value):,.6g}% {where}, which counts as 100%"
            fix = "If a percent sign is missing, add it. If this is meant, write min(100%, ...)."
            yield draft("warning", "percent", origin.inside("chance"), cause, fix)
            return


def _mixed_weights(table: Table) -> Iterator[Draft]:
    percents, others = percent_weights(table)
    if percents:
        origin = table.entry_origin(table.entries.index(percents[0]))
        total = sum(each.weight.constant for each in percents)
        is_all = len(percents) == sum(each.is_weighted for each in table.entries)
        if large := [each for each in others if each.weight.constant > 1]:
            yield Draft("warning", "percent", origin.finding(mixed_weights(percents[0], large[0])))
        elif is_all and abs(total - 1) > 0.011 and all(each.when is None for each in percents):
            cause = f"the weights add up to {float(100 * total):,.6g}%, so {percents[0].weight.text} gives "
            cause += percent(float(percents[0].weight.constant / total))
            fix = 'Make them add up to 100%, perhaps with "nothing: true"; or write "chance" in place of "weight".'
            yield draft("warning", "percent", origin.inside("weight"), cause, fix)


def _misspelt_words(deck: Deck, formulas: list[Placed]) -> Iterator[Draft]:
    """Text that a name is compared with, though the deck gives it only text that is nearly the same."""
    compared = [(origin, *pair) for origin, formula in formulas for pair in _comparisons(formula)]
    given = _words_given(deck) if compared else {}
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for _, name, word in compared:
        uses[name][word] += 1
    for origin, name, word in compared:
        if word not in (known := given.get(name.rpartition(".")[2], {})):
            likelier = [it for it, count in uses[name].items() if (count, len(it)) > (uses[name][word], len(word))]
            near = _nearest(word, known) or _nearest(word, likelier, is_replaced=False)
            if near:
                cause = f'"{name}" is compared with "{word}", which nothing in the deck gives it'
                yield draft("warning", "misspelt", origin, cause, f'Did you mean "{near}"?')


def _words_given(deck: Deck) -> dict[str, dict[str, None]]:
    """By the name of an input, or the key of a part: the texts that it may have."""
    words: dict[str, dict[str, None]] = defaultdict(dict, name=dict(deck.item_names), tags=dict(deck.tags))
    handed: list[tuple[str, str]] = []
    for name, default in deck.inputs.items():
        words[name] |= _texts(default)
    for table in deck.tables.values():
        for key, value in (pair for entry in table.entries for pair in data_of(entry).items()):
            words[key] |= _texts(value)
        for path, formula in table.all_formulas():
            tested = {word for _, word in _comparisons(formula)}
            for node in formula.nodes() if len(path) > 1 else ():
                words[str(path[-1])] |= {it: None for it in _texts(getattr(node, "value", 0)) if it not in tested}
                handed += [(str(path[-1]), node.name.rpartition(".")[2])] if isinstance(node, nodes.Name) else []
    for name, source in handed * 2:
        words[name] |= words[source]
    return words


def _misspelt_keys(deck: Deck, formulas: list[Placed]) -> Iterator[Draft]:
    """A key of data or a tag that one entry has, in place of a near one that others have or a formula reads."""
    entries = {table.entry_origin(at): it for table in deck.tables.values() for at, it in enumerate(table.entries)}
    read = {name.rpartition(".")[2] for _, formula in formulas for name in formula.names}
    for key, what in (("data", "key"), ("tags", "tag")):
        counts = Counter(word for entry in entries.values() for word in _labels(entry, key))
        usual = [word for word, count in counts.items() if count > 1 or (key == "data" and word in read)]
        lone = counts.keys() - {*usual}
        for origin, entry in entries.items() if len(lone) * len(usual) < 10**6 else ():
            for word in sorted(lone.intersection(own := _labels(entry, key))):
                if near := _nearest(word, (each for each in usual if each not in own)):
                    cause = f'only "{entry.name}" has the {what} "{word}"'
                    yield draft("warning", "misspelt", origin.inside(key), cause, f'Did you mean "{near}"?')


def _labels(entry: Entry, key: str) -> list[str]:
    return list(entry.tags) if key == "tags" else [*map(str, data_of(entry)), *entry.values]


def _comparisons(formula: Formula) -> Iterator[tuple[str, str]]:
    for node in formula.nodes():
        if getattr(getattr(node, "function", None), "func", None) is arithmetic.compare:
            for name in (each.name for each in node.operands if isinstance(each, nodes.Name)):
                typed = [each.value for each in node.operands if type(each) is nodes.Constant]  # so not `item`
                yield from ((name, word) for value in typed for word in _texts(value))


def _texts(value: Any) -> dict[str, None]:
    return {each: None for each in (value if isinstance(value, list | tuple) else [value]) if isinstance(each, str)}


def _nearest(word: str, others: Iterable[str], is_replaced: bool = True) -> str | None:
    """One that differs in case alone, or by one letter: added, left out, swapped with the next, or perhaps replaced."""
    for other in others:
        short, long = sorted((word.casefold(), other.casefold()), key=len)
        if other != word and len(long) - len(short) < 2 and (short == long or len(long) >= _SHORTEST_WORD):
            at = next((at for at, letter in enumerate(short) if letter != long[at]), len(short))
            swapped = long[at : at + 2][::-1] + long[at + 2 :]
            is_near = short[at:] in (long[at + 1 :], swapped) or (is_replaced and short[at + 1 :] == long[at + 1 :])
            if short == long or (is_near and not any(map(str.isdigit, short[at : at + 1] + long[at]))):
                return other
    return None
