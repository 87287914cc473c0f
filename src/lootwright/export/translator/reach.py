"""What has been found to be needed. Only that is translated, so the rest of a module may be any Python."""

from lootwright.export.translator import tree
from lootwright.export.translator.sources import Class, Constant, Function
from lootwright.export.translator.tree import Expression, Member
from lootwright.export.translator.types import ABSENT, Type, declared_field, instance, result_of


class Reach:
    def __init__(self) -> None:
        self.functions: dict[Function, None] = {}
        self.fields: dict[Class, dict[str, Member]] = {}
        self.constants: dict[Constant, Expression] = {}  # how each is referred to
        self.definitions: dict[str, Expression] = {}  # of the constants, each after those that it reads
        self.made: list[tree.Function] = []  # those that the source has no name for
        self._owners: dict[str, Class | Constant | Function] = {}

    def name(self, symbol: Class | Constant | Function) -> str:
        if isinstance(symbol, Class):
            name = symbol.name.lstrip("_")
        elif isinstance(symbol, Function) and symbol.owner is not None:
            name = f"{symbol.owner.name}_{symbol.name.removesuffix('__').replace('__', '')}".lstrip("_")
        else:
            name = symbol.module.global_name(symbol.name).lstrip("_")
        if self._owners.setdefault(name, symbol) is not symbol:
            raise symbol.module.refusal(getattr(symbol, "node", None), f"a second thing called {name}")
        return name

    def add_class(self, of: Class) -> str:
        for each in reversed(of.lineage):
            if each not in self.fields:
                each.check()
                self.fields[each] = {}
        return self.name(of)

    def add_type(self, of: Type) -> Type:
        if of.kind == "instance" and of.of is not None:
            self.add_class(of.of)
        return of

    def add_function(self, function: Function) -> str:
        self.functions[function] = None
        if function.owner is not None:
            self.add_type(instance(function.owner))
        return self.name(function)

    def every_function(self) -> list[Function]:
        """With those that override them."""
        return list({each: None for known in self.functions for each in (known, *self.overriding(known))})

    def field(self, of: Class, name: str) -> Member | None:
        for owner in reversed(of.lineage):
            if name in self.fields.get(owner, ()):
                return self.fields[owner][name]
            if (found := _declared(owner, name)) is not None:
                self.add_class(of)
                member = Member(self.name(owner), name, self.add_type(found))
                return member if found == ABSENT else self.fields[owner].setdefault(name, member)
        return None

    def overriding(self, function: Function) -> list[Function]:
        """The methods that a call of this one may come to, in the classes that are needed. The furthest come first."""
        heirs = [each for each in self.fields if function.owner in each.lineage[1:] and function.name != "__init__"]
        heirs.sort(key=lambda each: -len(each.lineage))
        return [each.methods[function.name] for each in heirs if function.name in each.methods]


def _declared(owner: Class, name: str) -> Type | None:
    method = owner.methods.get(name)
    if method is None:
        return declared_field(owner, name)
    return result_of(method) if method.is_property and owner.is_frozen else None
