"""What has been found to be needed. Only that is translated, so the rest of a module may be any Python."""

from collections.abc import Collection

from lootwright.export.translator.sources import Class, Constant, Function
from lootwright.export.translator.targets import Field, Target
from lootwright.export.translator.types import ABSENT, Type, declared_field, instance, result_of


class Reach:
    """The fields in `named` keep their names."""

    def __init__(self, target: Target, named: Collection[str], unused: Collection[str]) -> None:
        self.target = target
        self.functions: dict[Function, None] = {}
        self.fields: dict[Class, dict[str, Field]] = {}
        self.constants: dict[Constant, tuple[str, Type]] = {}  # how each is referred to
        self.definitions: list[str] = []  # of the constants, each after those that it reads
        self.unused = unused
        self._named = named
        self._count = 0

    def add_class(self, of: Class) -> str:
        for each in reversed(of.lineage):
            self.fields.setdefault(each, {})
        return self.target.class_name(of)

    def add_type(self, of: Type) -> Type:
        if of.kind == "instance" and of.of is not None:
            self.add_class(of.of)
        return of

    def add_function(self, function: Function) -> str:
        """Its name in the target."""
        self.functions[function] = None
        if function.owner is None:
            return function.module.global_name(function.name)
        self.add_type(instance(function.owner))
        return f"{function.owner.name}_{function.name.removesuffix('__').replace('__', '')}".lstrip("_")

    def every_function(self) -> list[Function]:
        """With those that override them."""
        return list({each: None for known in self.functions for each in (known, *self.overriding(known))})

    def field(self, of: Class, name: str) -> Field | None:
        for depth, owner in enumerate(reversed(of.lineage)):
            if f"{owner.name}.{name}" in self.unused:
                return Field(name, ABSENT)
            found = self.fields.get(owner, {}).get(name) or _declared(owner, name)
            if isinstance(found, Type):
                self.add_class(of)
                own = self.fields[owner]
                spelled = name if name in self._named else self.target.field_name(name, len(own), depth)
                return (
                    Field(name, found)
                    if found == ABSENT
                    else own.setdefault(name, Field(spelled, self.add_type(found)))
                )
            if found is not None:
                return found
        return None

    def overriding(self, function: Function) -> list[Function]:
        """The methods that a call of this one may come to, in the classes that are needed. The furthest come first."""
        heirs = [each for each in self.fields if function.owner in each.lineage[1:] and function.name != "__init__"]
        heirs.sort(key=lambda each: -len(each.lineage))
        return [each.methods[function.name] for each in heirs if function.name in each.methods]

    def fresh_name(self, stem: str) -> str:
        self._count += 1
        return f"{stem}_{self._count}"


def _declared(owner: Class, name: str) -> Type | None:
    method = owner.methods.get(name)
    if method is None:
        return declared_field(owner, name)
    return result_of(method) if method.is_property and owner.is_frozen else None
