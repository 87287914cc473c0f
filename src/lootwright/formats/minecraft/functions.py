"""What the game's functions make of an item: another count, another item, or only details."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from lootwright import limits
from lootwright.advice import Advice, SetOption
from lootwright.formats.harvest import Unreadable, field
from lootwright.formats.minecraft import numbers
from lootwright.formats.minecraft.conditions import conditions_of, numbers_in, survival
from lootwright.formats.minecraft.ids import full_id, listed, short_id
from lootwright.formats.minecraft.logic import FALSE, Test, all_of, bounded, choose, plus, term
from lootwright.formats.minecraft.world import World

AIR = "minecraft:air"
_RESTACKING = ("enchant_randomly", "enchant_with_levels")
ENCHANTING = (*_RESTACKING, "set_enchantments")
DETAILS = frozenset(
    """copy_components copy_custom_data copy_name copy_nbt copy_state exploration_map fill_player_head modify_contents
    set_attributes set_banner_pattern set_book_cover set_components set_contents set_custom_data set_custom_model_data
    set_damage set_firework_explosion set_fireworks set_instrument set_loot_table set_lore set_name set_nbt
    set_ominous_bottle_amplifier set_potion set_random_dyes set_random_potion set_stew_effect set_writable_book_pages
    set_written_book_pages toggle_tooltips""".split()  # noqa: SIM905
) | frozenset(ENCHANTING)
# The base game's recipes for what its creatures drop, since a pack seldom has them.
_SMELTED = {food: f"cooked_{food}" for food in ("beef", "chicken", "cod", "mutton", "porkchop", "rabbit", "salmon")}
_SMELTED |= {"potato": "baked_potato", "pufferfish": "pufferfish", "tropical_fish": "tropical_fish"}
_SMELTED |= {"kelp": "dried_kelp", "wet_sponge": "sponge"}
_SMELTED |= {f"raw_{metal}": f"{metal}_ingot" for metal in ("copper", "gold", "iron")}


class Stack(NamedTuple):
    """One thing that an entry may turn out to give. The tests of an entry's stacks exclude each other."""

    item: str
    quantity: str = "1"
    test: Test = Test()
    details: tuple[dict[str, Any], ...] = ()  # the functions that change no odds, as they were written


def functions_of(holder: dict[str, Any]) -> list[Any]:
    """Those of a table, a pool or an entry, in the older schema or the newer."""
    return [*listed(holder.get("functions")), *listed(holder.get("modifier"))]


def stacks(item: str, functions: list[Any], world: World) -> list[Stack]:
    return _applied([Stack(item)], functions, world)


def _applied(found: list[Stack], functions: Any, world: World) -> list[Stack]:
    for function in listed(functions):
        if isinstance(function, list | str):
            world.pack.count_step()
            inner = function if isinstance(function, list) else world.pack.referred(function, "item_modifier")
            found = _applied(found, inner, world)
        else:
            found = [after for before in found for after in _apply(before, function, world)]
        if len(found) > limits.ITEM_VARIANTS:
            cause = f"functions with conditions give one entry more than the limit of {limits.ITEM_VARIANTS} outcomes"
            raise Unreadable(cause, "Split the entry.")
    return found


def _apply(stack: Stack, function: Any, world: World) -> Iterator[Stack]:
    world.pack.count_step()
    kind = short_id(field(function, "function", str, None) or field(function, "type", str))
    if kind in DETAILS and _item(stack, kind, function, world) == stack.item:
        yield stack._replace(details=(*stack.details, function))
        return
    is_untested = kind == "sequence" and "function" in function  # it takes no conditions before 26.3
    test = Test() if is_untested else conditions_of(function, world)
    if (count := _count(stack.quantity, kind, function, test, world)) is not None:
        yield stack._replace(quantity=bounded(count))
        return
    if kind == "exploration_map":
        test = all_of([test, Test(world.input("structure_found", False))])
    passed = stack._replace(test=all_of([stack.test, test]))
    if kind in ("sequence", "reference"):
        inner = field(function, "functions" if kind == "sequence" else "name", list | str | dict)
        changed = _applied([passed], world.pack.each_of("item_modifier", inner), world)
    elif kind == "filtered":
        fits = Test(_fits(stack, field(function, "item_filter", dict), world))
        on_pass = function.get("on_pass", function.get("modifier"))
        changed = [
            each
            for branch, inner in ((fits, on_pass), (fits.inverted(), function.get("on_fail")))
            if branch.when != FALSE
            for each in _applied([passed._replace(test=all_of([passed.test, branch]))], inner, world)
        ]
    else:
        details = (*stack.details, function) if kind in DETAILS else stack.details
        item = _item(stack, kind, function, world)
        changed = [passed._replace(item=item, quantity=_restacked(stack, kind, function), details=details)]
    if changed == [passed]:
        yield stack
        return
    yield from changed
    if test != Test():
        yield stack._replace(test=all_of([stack.test, test.inverted()]))


def _count(old: str, kind: str, function: dict[str, Any], test: Test, world: World) -> str | None:
    """The new count, or None if this function is not about counts. The game reads a count below 0 as 0."""
    floored = numbers.at_least_zero(old)

    def adding(extra: str) -> str:
        return plus(floored, choose(test.drawn, extra, "0"))

    match kind:
        case "set_count":
            new = numbers_in(world).whole(field(function, "count", object))
            if field(function, "add", bool, False):
                return adding(new)
        case "looting_enchant" | "enchanted_count_increase":
            level = world.level(field(function, "enchantment", str, "looting"))
            extra = numbers_in(world).per_level(field(function, "count", object), level)
            if (limit := field(function, "limit", int, 0)) <= 0:
                return adding(extra)
            new = choose(f"{level} > 0", f"min({plus(floored, extra)}, {limit})", old)
        case "apply_bonus":
            level = world.level(field(function, "enchantment", str))
            if (formula := short_id(field(function, "formula", str))) != "ore_drops":
                return adding(_bonus(formula, field(function, "parameters", dict), level))
            factor = f"max(1, 0..({level} + 1))"
            new = factor if old == "1" else f"{term(floored)} * {factor}"
        case "limit_count":
            low, high = numbers_in(world).bounds(field(function, "limit", object))
            new = floored if low is None else f"max({floored}, {low})"
            new = new if high is None else f"min({new}, {high})"
        case "explosion_decay":
            new = f"binomial({floored}, {survival(world)})"
        case _:
            return None
    return choose(test.drawn, new, old)


def _bonus(formula: str, parameters: dict[str, Any], level: str) -> str:
    if formula == "uniform_bonus_count":
        multiplier = field(parameters, "bonusMultiplier", int)
        return f"0..{level}" if multiplier == 1 else f"0..({multiplier} * {level})"
    if formula == "binomial_with_bonus_count":
        chance = numbers.share(str(field(parameters, "probability", int | float)))
        return f"binomial({level} + {field(parameters, 'extra', int)}, {chance})"
    raise Unreadable(f'the bonus formula "{formula}" cannot be expressed', "Use one of the base game's three.")


def _restacked(stack: Stack, kind: str, function: dict[str, Any]) -> str:
    """The count after a function that changes the item. Some start a new stack, of one."""
    keeps_count = field(function, "use_input_count", bool, True) and kind not in _RESTACKING
    if keeps_count or stack.quantity in ("0", "1"):
        return stack.quantity
    return "1" if stack.quantity.isdigit() else f"min(1, {stack.quantity})"


def _item(stack: Stack, kind: str, function: dict[str, Any], world: World) -> str:
    if kind in ENCHANTING and stack.item == "minecraft:book":
        return "minecraft:enchanted_book"
    if kind == "exploration_map" and stack.item == "minecraft:map" and "function" in function:  # not since 26.3
        return "minecraft:filled_map"
    if kind in DETAILS or stack.item == AIR:
        return stack.item
    match kind:
        case "set_item":
            return full_id(field(function, "item", str))
        case "discard":
            return AIR
        case "furnace_smelt":
            if made := world.pack.smelted(stack.item) or _SMELTED.get(short_id(stack.item)):
                return full_id(made)
            fix = Advice("Give the pack or the game's jar that has its smelting recipe, with ", SetOption("base"), ".")
            raise Unreadable(f'what "furnace_smelt" makes of {stack.item} is not known', fix)
    raise Unreadable(f'the function "{kind}" cannot be expressed', "Remove it, or use a function of the base game.")


def _fits(stack: Stack, item_filter: dict[str, Any], world: World) -> str:
    """Whether the stack passes the filter of a "filtered" function."""
    if "items" in item_filter and stack.item not in world.pack.tags.members("item", item_filter["items"]):
        return FALSE
    rest = {key: value for key, value in item_filter.items() if key != "items"}
    if not rest:
        return Test().when
    if rest in ({"predicates": {"minecraft:map_id": {}}}, {"predicates": {"map_id": {}}}) and any(
        short_id(each.get("function") or each["type"]) == "exploration_map" for each in stack.details
    ):
        return world.input("structure_found", False)
    raise Unreadable(f'"filtered" by an item\'s {" and ".join(rest)} cannot be expressed', 'Filter by "items" only.')
