"""What has been found to be needed. Only that is translated, so the rest of a module may be any Python."""

from lootwright.export.translator.sources import Class, Constant, Function
from lootwright.export.translator.targets import Target
from lootwright.export.translator.types import ABSENT, Type, declared_field, result_of


class Reach:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.functions: dict[Function, None] = {}
        self.fields: dict[Class, dict[str, Type]] = {}
        self.constants: dict[Constant, tuple[str, Type]] = {}  # how each is referred to
        self.definitions: list[str] = []  # of the constants, each after those that it reads
        self.adaptors: dict[Function | Class, str] = {}
        self.lifted: list[str] = []  # the lines of functions that have no `def`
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
        if function.owner is None or not is_method(function):
            return function.module.global_name(function.full_name.replace(".", "_"))
        self.add_class(function.owner)
        return f"init_{function.owner.name}" if function.name == "__init__" else function.name

    def field(self, of: Class, name: str) -> Type | None:
        for owner in reversed(of.lineage):
            method = owner.methods.get(name)
            is_read = method is not None and method.is_property and owner.is_frozen
            found = (
                result_of(method) if method is not None and is_read else None if method else declared_field(owner, name)
            )
            if found is not None:
                self.add_class(of)
                if found != ABSENT:
                    self.fields[owner][name] = self.add_type(found)
                return found
        return None

    def overriding(self, function: Function) -> list[Function]:
        """The methods that a call of this one may come to, in the classes that are needed."""
        if not is_method(function) or function.name == "__init__":
            return []
        heirs = [each for each in self.fields if function.owner in each.lineage[1:]]
        return [each.methods[function.name] for each in heirs if function.name in each.methods]

    def fresh_name(self, stem: str) -> str:
        self._count += 1
        return f"{stem}_{self._count}"


def is_method(function: Function) -> bool:
    """A record is only a list, so its methods become functions."""
    return function.takes_self and function.owner is not None and not function.owner.is_record
