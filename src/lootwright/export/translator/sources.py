"""Python's source, parsed: what each name in a module stands for. Nothing is imported or run."""

import ast
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lootwright.errors import LootwrightError

_INTERCEPTING = ("__new__", "__getattr__", "__getattribute__", "__setattr__", "__del__")


class Untranslatable(LootwrightError):
    """Code outside the subset."""


class Sources:
    """The modules under a folder. Any other name is outside, and is known by its dotted text."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._modules: dict[str, Module | None] = {}

    def module(self, name: str) -> "Module | None":
        if name not in self._modules:
            stem = name.replace(".", "/")
            files = [file for file in (f"{stem}.py", f"{stem}/__init__.py") if self.has(file)]
            self._modules[name] = None
            # Windows and macOS also find formula.py for the name Formula.
            if files and Path(stem).name in (each.stem for each in (self._folder / stem).parent.iterdir()):
                self._modules[name] = Module(self, name, files[0], (self._folder / files[0]).read_text("utf-8"))
        return self._modules[name]

    def has(self, file: str) -> bool:
        return (self._folder / file).is_file()

    def find(self, path: str) -> "Symbol":
        """As in "package.module:Class.method"."""
        module, _, names = path.partition(":")
        found: Symbol | None = self.module(module)
        for name in names.split("."):
            found = member(found, name)
        if found is None or isinstance(found, str):
            raise Untranslatable(f"there is no {path}")
        return found


class Module:
    def __init__(self, sources: Sources, name: str, file: str, text: str) -> None:
        self.sources, self.name, self.file = sources, name, file
        self.is_compiled = sources.has(file.replace(".py", ".pxd"))
        self._lines, self._tree = text.split("\n"), (tree := ast.parse(text))
        self._imports: dict[str, tuple[str, str]] = {}
        self._own: dict[str, Symbol] = {}
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom):
                self._imports |= {each.asname or each.name: (node.module or "", each.name) for each in node.names}
            elif isinstance(node, ast.Import):
                self._imports |= {each.asname or each.name: (each.name, "") for each in node.names}
        for node in tree.body:
            match node:
                case ast.FunctionDef():
                    self._own[node.name] = Function(self, node)
                case ast.ClassDef():
                    self._own[node.name] = Class(self, node)
                case ast.Assign([ast.Name(id)], value):
                    self._own[id] = Constant(self, id, value, None)
                case ast.Assign([ast.Tuple(names)], ast.Tuple() | ast.Constant(bytes()) as values):
                    listed = getattr(values, "elts", None) or map(ast.Constant, ast.literal_eval(values))
                    for id, value in zip(map(ast.unparse, names), listed, strict=True):
                        self._own[id] = Constant(self, id, value, None)
                case ast.AnnAssign(ast.Name(id), annotation, ast.expr() as value):
                    self._own[id] = Constant(self, id, value, annotation)

    def symbol(self, name: str) -> "Symbol":
        if name in self._own:
            return self._own[name]
        if name not in self._imports:
            return name
        origin, inner = self._imports[name]
        if origin == "lootwright.portable":  # its marks have a meaning of their own
            return inner
        module = self.sources.module(origin)
        if module is None:
            return f"{origin}.{inner}" if inner else origin
        return (self.sources.module(f"{origin}.{inner}") or module.symbol(inner)) if inner else module

    def resolve(self, node: ast.expr) -> "Symbol | None":
        """What a name, or a dotted name, stands for."""
        if isinstance(node, ast.Attribute):
            return member(self.resolve(node.value), node.attr)
        return self.symbol(node.id) if isinstance(node, ast.Name) else None

    def line(self, node: ast.AST) -> str:
        return self._lines[getattr(node, "lineno", 1) - 1]

    def changes(self, name: str) -> bool:
        """Whether its top level assigns the name twice, or does something to what it stands for."""
        top = [each for each in self._tree.body if not isinstance(each, ast.FunctionDef | ast.ClassDef)]
        acts = [it for each in top for it in getattr(each, "targets", None) or [getattr(each, "target", each)]]
        return sum(isinstance(it, ast.Name) and it.id == name for each in acts for it in ast.walk(each)) > 1

    def has_heirs(self, of: "Class") -> bool:
        return any(isinstance(each, Class) and of in each.lineage[1:] for each in self._own.values())

    def refusal(self, node: ast.AST | None, cause: str) -> Untranslatable:
        fix = "Write it in the subset, or put it under IN_PYTHON."
        return Untranslatable(f"{self.file}:{getattr(node, 'lineno', 1)}: cannot translate {cause}", fix)

    def global_name(self, name: str) -> str:
        return f"{self.name.rpartition('.')[2]}_{name}"


@dataclass(eq=False)
class Constant:
    module: Module
    name: str
    value: ast.expr
    annotation: ast.expr | None


@dataclass(eq=False)
class Function:
    module: Module
    node: ast.FunctionDef
    owner: "Class | None" = None

    @property
    def name(self) -> str:
        """A property's setter is "name_setter"."""
        return self.node.name + "_setter" * (f"{self.node.name}.setter" in self.decorators)

    @property
    def full_name(self) -> str:
        return self.name if self.owner is None else f"{self.owner.name}.{self.name}"

    @cached_property
    def decorators(self) -> set[str]:
        return {ast.unparse(each) for each in self.node.decorator_list}

    @property
    def is_property(self) -> bool:
        return bool(self.decorators & {"property", "cached_property"})

    @property
    def cache_size(self) -> int:
        """How many results it remembers, by lru_cache(maxsize=...)."""
        for each in self.node.decorator_list:
            match each:
                case ast.Call(ast.Name("lru_cache"), [], [ast.keyword("maxsize", ast.Constant(int(size)))]):
                    return size
        return 0

    @cached_property
    def is_generator(self) -> bool:
        return any(isinstance(each, ast.Yield | ast.YieldFrom) for each in ast.walk(self.node))

    @property
    def takes_self(self) -> bool:
        return self.owner is not None and "staticmethod" not in self.decorators


@dataclass(eq=False)
class Class:
    module: Module
    node: ast.ClassDef
    is_frozen: bool = False  # its instances are only ever packed, with the values of their properties as fields

    @property
    def name(self) -> str:
        return self.node.name

    @cached_property
    def base(self) -> "Symbol | None":
        return self.module.resolve(self.node.bases[0]) if self.node.bases else None

    @cached_property
    def lineage(self) -> "list[Class]":
        """Itself, and then its bases."""
        return [self, *(self.base.lineage if isinstance(self.base, Class) else [])]

    @property
    def is_record(self) -> bool:
        return self.base == "typing.NamedTuple" and not self.is_frozen

    @property
    def is_error(self) -> bool:
        return self.lineage[-1].base == "Exception"

    @cached_property
    def methods(self) -> dict[str, Function]:
        nodes = [node for node in reversed(self.node.body) if isinstance(node, ast.FunctionDef)]
        return {each.name: each for each in (Function(self.module, node, self) for node in nodes)}

    @cached_property
    def annotated(self) -> dict[str, ast.AnnAssign]:
        """The fields that stand in its body."""
        return {ast.unparse(node.target): node for node in self.node.body if isinstance(node, ast.AnnAssign)}

    @cached_property
    def assignments(self) -> list[tuple[Function, ast.Assign | ast.AnnAssign]]:
        """Those in its methods."""
        nodes = [(method, node) for method in reversed(self.methods.values()) for node in ast.walk(method.node)]
        return [(method, node) for method, node in nodes if isinstance(node, ast.Assign | ast.AnnAssign)]

    @cached_property
    def shared(self) -> set[str]:
        """The names that its body gives a value."""
        plain = [it for each in self.node.body if isinstance(each, ast.Assign) for it in each.targets]
        return {*map(ast.unparse, plain), *[name for name, each in self.annotated.items() if each.value]}

    def check(self) -> None:
        """That an instance is no more than its fields."""
        marks = [ast.unparse(each) for each in self.node.decorator_list]
        odd = [f"the decorator {each}" for each in marks if not each.startswith("cython.")]
        odd += ["a second base"] * any(isinstance(self.module.resolve(each), Class) for each in self.node.bases[1:])
        odd += [f"the base {self.base}"] * (self.base != "Exception" and isinstance(self.base, str))
        odd += [f"the method {name}" for name in self.methods if name in _INTERCEPTING]
        if odd and not self.is_frozen:
            raise self.module.refusal(self.node, f"{odd[0]} of {self.name}")

    def method(self, name: str) -> Function | None:
        return next((each.methods[name] for each in self.lineage if name in each.methods), None)


Symbol = Module | Function | Class | Constant | str


def member(holder: Symbol | None, name: str) -> Symbol | None:
    if isinstance(holder, Module):
        return holder.symbol(name)
    if isinstance(holder, Class):
        return holder.method(name)
    return f"{holder}.{name}" if isinstance(holder, str) else None
