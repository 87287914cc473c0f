"""A deck as RollTable documents of Foundry VTT 13."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from hashlib import blake2b
from math import ceil, floor
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lootwright.errors import UsageError
from lootwright.formats.comparing import same_table
from lootwright.formats.drafts import Translation
from lootwright.formats.foundry import results
from lootwright.formats.foundry.dice import to_foundry
from lootwright.formats.foundry.fitting import Blame, Choice, Fitting, Hit
from lootwright.formats.foundry.layout import Draft, Outcomes, Result, check_links, on_one_die
from lootwright.formats.foundry.markup import TEXT_KEYS, wording
from lootwright.formats.foundry.reader import RollTables, dice_and_ranges
from lootwright.formats.harvest import Names, Unreadable, some_of
from lootwright.sealing import blank
from lootwright.tables import Deck
from lootwright.tables.graph import components, reachable
from lootwright.writing import write_sealed

CORE_VERSION = "13.341"  # of the schema; Foundry migrates from it
_MACRO = "await RollTable.createDocuments(await foundry.utils.fetchJsonWithTimeout(FILE), {keepId: true})"
_ID = re.compile(r"[a-zA-Z0-9]{16}")


def translate(deck: Deck, path: str) -> Translation:
    if Path(path).suffix.lower() != ".json":
        raise UsageError.at(path, "Foundry's roll tables are a .json file", "Give a name that ends so.")
    translator = _Translator(deck)
    documents = translator.documents()
    documents[0]["flags"]["lootwright"] = {"seal": blank("roll tables")}
    is_alone = len(documents) == 1 and not any(any(each.links) for each in translator.drafts.values())
    text = json.dumps(documents[0] if is_alone else documents, indent=2, ensure_ascii=False) + "\n"
    notes = [_how_to_import(os.path.basename(path), is_alone), *translator.notes()]
    tables = {name: translator.titles[name] for name in translator.drafts if name in deck.tables}
    return Translation(text.encode(errors="backslashreplace"), ".json", tables, translator.items, notes=notes)


def write(translation: Translation, path: str, force: bool, inputs: Sequence[str]) -> None:
    is_in_module = any(Path(path).resolve().is_relative_to(Path(each).resolve()) for each in inputs)
    write_sealed({path: translation.data}, "roll tables", force, [*inputs, path] if is_in_module else inputs)


class _Translator:
    """`drafts` are by the deck's names, and helpers' by names of their own."""

    def __init__(self, deck: Deck) -> None:
        self.deck, self.names = deck, Names()
        self.drafts: dict[str, Draft] = {}
        self.items: dict[str, str] = {}
        self.left_out: list[str] = []
        self.has_flags = False
        self.running_out = _tables_that_can_run_out(deck)
        self.sources = {name: each for each in deck.sources if isinstance(each, RollTables) for name in each.stored}
        self.titles = {name: self.names.fresh(name) for name in deck.tables}
        own = {name: str(each.stored[name].document.get("_id")) for name, each in self.sources.items()}
        uses = Counter(own.values())
        self.ids = {name: each for name, each in own.items() if uses[each] == 1 and _ID.fullmatch(each)}

    def documents(self) -> list[dict[str, Any]]:
        owners = self._as_read()
        remade = {name for name in self.deck.tables if name not in owners}
        parts = {name for name, owner in owners.items() if name != owner}  # a deck may use one by its name
        remade.update(reachable(remade, lambda name: [each for each in self.deck.children(name) if each in parts]))
        for name in self.deck.tables:
            if name in remade:
                self._remake(name)
            elif owners[name] == name:
                self._copy(name, self.sources[name])
        check_links(self.drafts, self.drafts.keys() - (owners.keys() - remade))
        return [draft.document for draft in self.drafts.values()]

    def notes(self) -> Iterable[str]:
        if self.left_out:
            yield f"Left out, since they never drop: {some_of(self.left_out)}."
        if self.has_flags:
            yield f"Tags and data are in each result's flags.{results.FLAG}, which Foundry keeps but does not show."
        if spent := [each.document["name"] for each in self.drafts.values() if not each.document["replacement"]]:
            yield f"These are drawn without replacement until a Reset, but not in a compendium: {some_of(spent)}."
        if self.deck.expect:
            yield 'The checks under "expect" stay with the deck.'

    def _as_read(self) -> dict[str, str]:
        """The tables that are still as they were read from Foundry, each with the RollTable that it is part of."""
        owners: dict[str, str] = {}
        for source in dict.fromkeys(self.sources.values()):
            was, parts = source.deck(), {name: owner for name, (owner, _) in source.rows.items()}
            changed = {owner for name, owner in parts.items() if not same_table(self.deck, was, name)}
            changed |= {name for (name, _), target in source.targets.items() if target in self.running_out}
            owners |= {name: owner for name, owner in parts.items() if owner not in changed}
        return owners

    def _copy(self, name: str, source: RollTables) -> None:
        """It keeps its own dice and ranges."""
        document = source.stored[name].document
        dice, ranges = dice_and_ranges(document)
        drains = document.get("replacement") is False
        rows, links = [], {}
        for index, (result, (low, high)) in enumerate(zip(document["results"], ranges, strict=True)):
            try:
                fields = results.upgraded(result, source.document_names)
            except Unreadable as error:  # in a result that the dice do not reach, so that it was not read before
                raise UsageError(f'table "{name}", result {index + 1}: {error.cause}', error.fix) from None
            if (target := source.targets.get((name, index), "")) in self.deck.tables:
                links[index] = self._link(target, Blame(name, "table"))
                fields |= {key: links[index].fields[key] for key in ("type", "documentUuid")}
            weight = result.get("weight")
            weight = weight if type(weight) is int and weight > 0 else 1
            if ceil(low) <= floor(high):
                state = {
                    "weight": weight,
                    "range": [ceil(low), floor(high)],
                    "drawn": bool(result.get("drawn")) and not drains,
                }
                rows.append({"_id": result.get("_id"), **fields, **state})
        followed = [[links[index] for index in together if index in links] for together in source.rows[name][1]]
        self._add(name, str(document.get("formula") or dice), rows, drains, followed)

    def _remake(self, name: str) -> None:
        """One choice has the table's own die. Each other one has a helper, to which all of that die's totals link."""
        fitting = Fitting(self.deck, name, self.running_out.__contains__)
        self.left_out += [each.name for at, each in enumerate(fitting.table.entries) if at not in fitting.live]
        parts = [(choice, self._outcomes(fitting, choice)) for choice in fitting.choices()]
        parts = [(choice, outcomes) for choice, outcomes in parts if any(given for _, given in outcomes)]
        if len(parts) == 1 and _is_once(parts[0][0]):
            self._lay(name, parts[0][1], parts[0][0].blame, parts[0][0].drains)
            return
        parts = [(choice, self._repeated(choice, outcomes)) for choice, outcomes in parts]
        varying = [outcomes for _, outcomes in parts if len(outcomes) > 1]
        main = max(varying, key=lambda each: any(it.target for _, given in each for it in given), default=None)
        whole: Outcomes = [(1, [])]
        blame = fitting.blame("entries")
        for choice, outcomes in parts:
            if outcomes is main:
                whole, blame = [(weight, whole[0][1] + given) for weight, given in outcomes], choice.blame
            else:
                given = self._certain(choice.blame, outcomes)
                whole = [(weight, before + given) for weight, before in whole]
        self._lay(name, whole, blame, False)

    def _outcomes(self, fitting: Fitting, choice: Choice) -> Outcomes:
        """Of making the choice once."""
        outcomes: Outcomes = []
        for weight, hit in choice.options:
            if weight:
                hits: Outcomes = self._given_by(fitting, hit) if hit else [(1, [])]
                outcomes += [(weight * chance, given) for chance, given in hits]
        if choice.drains:  # each "nothing" is used up by itself
            return [(weight, given or [Result(results.NOTHING, choice.blame)]) for weight, given in outcomes]
        return outcomes

    def _given_by(self, fitting: Fitting, hit: Hit) -> Outcomes:
        entry, blame = fitting.live[hit.position], fitting.blame("quantity", hit.position)
        fitting.check_steady(entry.quantity, blame)
        try:
            if entry.table is not None:
                link = self._link(entry.table, blame._replace(key="table"), results.kept_flags(entry))
                self.has_flags |= bool(link.fields["flags"])
                return [(chance, [link] * count) for count, chance in fitting.counts(entry.quantity, blame).items()]
            if (dice := to_foundry(entry.quantity)) is None:
                raise blame.misfit(f'an inline roll cannot say "{entry.quantity.text}"', "Use dice and whole numbers.")
            if entry.nothing or dice == "0":
                return [(1, [])]
            fields = results.of_item(entry, dice, self.foundry_texts)
        except UsageError:
            raise
        except (TypeError, ValueError):
            raise blame._replace(key="data").misfit(
                "JSON cannot hold it", "Use text, numbers, lists and maps."
            ) from None
        self.has_flags |= results.FLAG in fields["flags"]
        self.items[entry.name] = wording(fields).title
        return [(1, [Result(fields, blame)])]

    def _repeated(self, choice: Choice, outcomes: Outcomes) -> Outcomes:
        if _is_once(choice) and not choice.drains:
            return outcomes
        blame = choice.blame if choice.blame.key == "stock" else Blame(choice.blame.table, "picks")
        once = self._certain(blame, outcomes, choice)
        return [(chance, once * count) for count, chance in choice.times.items() if chance]

    def _certain(self, blame: Blame, outcomes: Outcomes, choice: Choice | None = None) -> list[Result]:
        """Results that give these outcomes whenever they come up."""
        drains = choice is not None and choice.drains
        if len(outcomes) == 1 and not drains:
            return outcomes[0][1]
        title = self.names.fresh(
            f"{self.titles[blame.table]} ({'picks' if blame.key in ('picks', 'weight') else blame.gives})"
        )
        self.titles[name := f"{title}\0"] = title
        self._lay(name, outcomes, choice.blame if choice else blame, drains)
        return [self._link(name, blame)]

    def _lay(self, name: str, outcomes: Outcomes, blame: Blame, drains: bool) -> None:
        nothing = [Result(results.NOTHING, blame)]  # a total with no result would be rolled again
        formula, ranges = on_one_die([(weight, given or nothing) for weight, given in outcomes], blame)
        rows = [
            {"_id": None, **result.fields, "weight": high - low + 1, "range": [low, high], "drawn": False}
            for result, low, high in ranges
        ]
        self._add(name, formula, rows, drains, [[each for each in given if each.target] for _, given in outcomes])

    def _add(self, name: str, formula: str, rows: list[Any], drains: bool, links: list[list[Result]]) -> None:
        was = self.sources[name].stored[name].document if name in self.sources else {}
        flags = was["flags"] if isinstance(was.get("flags"), dict) else {}
        uses = Counter[str]()
        for row in rows:
            has_id = _ID.fullmatch(str(row["_id"])) is not None
            uses[label := str(row["_id"]) if has_id else wording(row).title] += 1
            row["_id"] = label if has_id and uses[label] == 1 else _hashed(self._id(name), label, uses[label])
        document = {
            "_id": self._id(name),
            "name": self.titles[name],
            **({"img": was["img"]} if results.is_image(was.get("img")) else {}),
            "description": str(was.get("description") or ""),
            "formula": formula,
            "replacement": not drains,
            "displayRoll": was.get("displayRoll") is not False,
            "results": rows,
            "flags": {scope: each for scope, each in flags.items() if scope != "lootwright"},
            "_stats": {"coreVersion": CORE_VERSION},
        }
        self.drafts[name] = Draft(document, links)

    def _link(self, target: str, blame: Blame, flags: dict[str, Any] | None = None) -> Result:
        return Result(results.of_link(self.titles[target], self._id(target), flags or {}), blame, target)

    def _id(self, name: str) -> str:
        """It follows from the names of the deck's file and of the table, so links from elsewhere outlive an edit."""
        return self.ids.get(name) or _hashed(Path(self.deck.source.name).stem if self.deck.source else "", name)

    @cached_property
    def foundry_texts(self) -> set[str]:
        tables = [each.stored[name].document for name, each in self.sources.items() if name in each.tables]
        return {str(result.get(key)) for table in tables for result in table["results"] for key in TEXT_KEYS}


def _is_once(choice: Choice) -> bool:
    return choice.times.get(1) == 1


def _tables_that_can_run_out(deck: Deck) -> set[str]:
    """Those with no entry that is always live."""
    found = set[str]()
    for group in components(deck.tables, deck.children):
        for name in group:
            steady = (each for each in deck.tables[name].entries if each.when is None or each.when.constant)
            if not any(each.stock is None and each.weight.constant != 0 and each.table not in found for each in steady):
                found.add(name)
    return found


def _hashed(*parts: object) -> str:
    return blake2b(ascii(parts).encode(), digest_size=8).hexdigest()


def _how_to_import(file: str, is_alone: bool) -> str:
    if is_alone:
        return "In Foundry 13 or later, create a roll table, right-click it, and choose Import Data."
    return (
        f"Import Data takes one table, and breaks links. So in Foundry 13 or later, put {file} in the Data folder "
        f"and run this script macro: {_MACRO.replace('FILE', json.dumps(quote(file)))}"
    )
