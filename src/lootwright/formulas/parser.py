"""From a formula's text to its tree."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from lootwright import limits
from lootwright.errors import did_you_mean
from lootwright.formulas import arithmetic, dates, nodes, prose
from lootwright.formulas.arithmetic import NoValue
from lootwright.formulas.nodes import Apply, Choice, Constant, Node
from lootwright.formulas.values import Number, Value

_TOKEN = re.compile(
    r"""\s*(?:
      (?P<date>   (?= (?: 19 | 2[01] ) [0-9]{2} - [0-3] | 9999-12-31 ) DATE (?! [0-9.dD] ) )
    | (?P<number> (?: [0-9]+ (?: \.(?!\.) [0-9]* )? | \.[0-9]+ ) (?: [eE][-+]?[0-9]+ )? )
    | (?P<die>    [dD] (?: (?: [0-9]++ | % | (?<= [0-9)][dD] ) [fF] ) (?= RULES (?!\w) ) | (?=\() ) )
    | (?P<name>   [^\W\d]\w* (?: \. [^\W\d]\w* )? )
    | (?P<text>   "[^"]*" | '[^']*' )
    | (?P<symbol> \*\* | // | \.\. | [<>=!]= | \S )
    | (?P<end>    $ )
    )""".replace("RULES", r"(?i: k[hl][0-9]* | (?: r | cs ) (?: [<>]=? | = )? [0-9]+ )*").replace(
        "DATE", dates.PATTERN
    ),
    re.VERBOSE,
)
_DICE_RULE = re.compile(
    r"(?i)(?P<rule>!(?!=)|k[hl]|r(?=[<>=0-9])|cs)(?P<sign>(?<=[rs])(?:[<>]=?|=))?(?P<number>(?<!!)[0-9]{1,9})?"
)
_CLASHES = {"r": {"!", "k", "cs"}, "!": {"k", "cs"}, "k": {"!", "cs"}, "cs": {"k"}}  # with the rules before it
_KEYWORDS = {"and", "or", "not", "in", "if", "else", "true", "false"}
_TYPOGRAPHY = str.maketrans("×−–÷“”‘’", "*--/\"\"''")  # as word processors and spreadsheets print them
_DAY, _YEAR = "[0-3]?[0-9]", "(?:19|2[01])[0-9]{2}"
_DATE = re.compile(rf"(?:{_YEAR}([-/]){_DAY}\1{_DAY}|{_DAY}([-/]){_DAY}\2{_YEAR})(?![0-9.d])")
_MEANT_AS_DATE = re.compile(r"[-0-9]{10}(?:[Tt][0-9:.]*Z?)?(?:[-+][0-9]+:[0-9]*)?")  # with a mistyped time or offset
# A comma that leaves a sum or a product with nothing to do, or a number with a leading zero, as in 1,05 and 1,000.
_DECIMAL_COMMA = re.compile(r"(?:[*/]\s*1|[-+*/]\s*0),[0-9]|[0-9],0[0-9]")
_TREE_DEPTH = 250

_OR, _AND, _NOT, _COMPARISON, _SUM, _PRODUCT, _SIGN = range(7)
_OPERATORS: dict[str, tuple[int, Callable[[Value, Value], Number]]] = {
    "+": (_SUM, arithmetic.add),
    "-": (_SUM, arithmetic.subtract),
    "*": (_PRODUCT, arithmetic.multiply),
    "/": (_PRODUCT, arithmetic.divide),
    "//": (_PRODUCT, arithmetic.floor_divide),
}
_COMPARISONS = {"<", "<=", ">", ">=", "==", "!=", "in", "not"}
# Each with its fewest and most arguments, and how it is written.
_FUNCTIONS: dict[str, tuple[Callable[..., Value] | type[nodes.Random], int, int, str]] = {
    "min": (arithmetic.smallest, 1, limits.FORMULA_LENGTH, "a, b, ..."),
    "max": (arithmetic.largest, 1, limits.FORMULA_LENGTH, "a, b, ..."),
    "floor": (arithmetic.floor, 1, 1, "x"),
    "ceil": (arithmetic.ceil, 1, 1, "x"),
    "round": (arithmetic.round_half_up, 1, 2, "x"),
    "abs": (arithmetic.absolute, 1, 1, "x"),
    "clamp": (arithmetic.clamp, 3, 3, "x, low, high"),
    "len": (arithmetic.length, 1, 1, "levels"),
    "mod": (arithmetic.mod, 2, 2, "a, b"),
    "prd": (arithmetic.prd, 1, 1, "25%"),
    "join": (prose.join, 2, 2, "slot, ', '"),
    "a": (prose.with_article, 1, 1, "x"),
    "capital": (prose.capital, 1, 1, "x"),
    "binomial": (nodes.Binomial, 2, 2, "trials, chance"),
    "uniform": (nodes.Uniform, 2, 2, "low, high"),
}
_BRACKET_RANGE = "A range inside a larger formula needs brackets: (2..5) * level, or 1..(level + 2)."
_FIXES = {
    ",": "Write numbers with a decimal point and no thousands separator: 0.5 or 1000.",
    "=": "Write == to compare.",
    "^": "Write ** for a power.",
    "&": 'Write "and".',
    "|": 'Write "or".',
    "!": 'Write "not".',
    "x": "Write * to multiply.",
    "..": _BRACKET_RANGE,
    '"': "Close the quotes.",
    "'": "Close the quotes.",
}


class Item(Constant):
    """`item` in an entry's formula. Nothing is worked out from it while parsing, so binding it cannot fail."""


def parse(text: str, start: int = 0, is_of_drops: bool = False, item: str | None = None) -> Node:
    """Raises NoValue, with the offset of the mistake. With a `start`, it is in a template: names may have spaces."""
    if len(text) > limits.FORMULA_LENGTH:
        raise NoValue(f"a formula is longer than the limit of {limits.FORMULA_LENGTH:,}", 'Split it with "let".')
    parser = _Parser(text.translate(_TYPOGRAPHY) if not re.search("[\"']", text) else text, start)
    parser.is_of_drops, parser.item = is_of_drops, item
    root = parser.whole()
    if parser.token.kind != "end":
        raise parser.unexpected("Put an operator before it.")
    return root


def named(offset: int, name: str, item: str | None) -> Node:
    return Item(offset, item) if name == "item" and item is not None else nodes.Name(offset, name)


def is_name(text: str) -> bool:
    """Whether a formula could read an input of this name."""
    match = _TOKEN.match(text)
    return match is not None and match["name"] == text and "." not in text and text.lower() not in _KEYWORDS


class _Token(NamedTuple):
    kind: str
    text: str
    offset: int


class _Parser:
    """Precedence climbing, with one token of look-ahead."""

    is_of_drops = False  # whether it may count them
    item: str | None = None

    def __init__(self, text: str, start: int) -> None:
        self.text, self.position, self.is_in_template = text, start, start > 0
        self.token = _Token("", "", 0)
        self.nesting = 0
        self.advance()

    def advance(self) -> _Token:
        passed = self.token
        if passed.kind != "end":
            match = _TOKEN.match(self.text, self.position)
            assert match is not None
            self.position = match.end()
            kind = match.lastgroup or "end"
            self.token = _Token(kind, match[kind], match.start(kind))
            if kind == "name" and match[kind].lower() in _KEYWORDS:
                self.token = _Token("symbol", match[kind].lower(), match.start(kind))
        return passed

    def take(self, symbol: str) -> bool:
        found = self.token.text == symbol
        if found:
            self.advance()
        return found

    def expect(self, symbol: str) -> None:
        if not self.take(symbol):
            raise self.unexpected(f'Add "{symbol}".')

    def unexpected(self, fix: str) -> NoValue:
        kind, text, offset = self.token
        if kind == "end":
            return mistake("the formula ends too soon", fix, offset)
        if kind == "name" and re.fullmatch(r"(d[0-9]+)?(d[lh]|k)[0-9]*", text, re.IGNORECASE):
            fix = "Say which dice to keep: 4d6kh3 for the highest three, 2d20kl1 for the lowest."
        elif kind == "name" and re.match(r"(?i)d[0-9]+(cs|r|x)", text):
            fix = "Write 1d6!, 2d6r1, 2d6r<3 or 6d10cs>=8, with plain numbers and no spaces."
        elif self.is_in_template and text in ("|", ":"):
            cause = "braces hold one formula, with no choices or format"
            return mistake(cause, "Make a table of the choices and name it; for decimals, write round(x, 2).", offset)
        return mistake(f'unexpected "{text}"', _FIXES.get(text, fix), offset)

    def whole(self) -> Node:
        """A formula at the top or in brackets: the only places for a range."""
        first = self.operation(_SIGN) if self.token.text != "not" else None
        if first is None or self.token.text != "..":
            return self.conditional(first)
        node = nodes.Range(self.advance().offset, first, self.operation(_SIGN))
        if self.token.text not in ("", ")", "]", ","):
            raise self.unexpected(_BRACKET_RANGE)
        return node

    def conditional(self, first: Node | None = None) -> Node:
        node = self.operation(_OR, first)
        branches = []
        while self.token.text == "if":
            branches.append((self.advance().offset, self.operation(_OR), node))
            self.expect("else")
            node = self.operation(_OR)
        for offset, condition, then in reversed(branches):
            node = _shallow(Choice(offset, condition, then, node))
        return node

    def operation(self, weakest: int, node: Node | None = None) -> Node:
        """Operators that bind at least as tightly as `weakest`, after `node` if that is already read."""
        self.nesting += 1
        if self.nesting > limits.FORMULA_NESTING:
            raise _too_deep(self.token.offset)
        node = node or self.prefixed(weakest)
        while True:
            _, symbol, offset = self.token
            if symbol in _OPERATORS and _OPERATORS[symbol][0] >= weakest:
                self.advance()
                strength, function = _OPERATORS[symbol]
                node = applied(offset, function, node, self.operation(strength + 1))
            elif symbol in _COMPARISONS and weakest <= _COMPARISON:
                node = self.comparison(node)
            elif weakest <= _AND and self.take("and"):
                right = applied(offset, arithmetic.truth, self.operation(_NOT))
                node = _shallow(Choice(offset, node, right, Constant(offset, False)))
            elif weakest <= _OR and self.take("or"):
                right = applied(offset, arithmetic.truth, self.operation(_AND))
                node = _shallow(Choice(offset, node, Constant(offset, True), right))
            else:
                self.nesting -= 1
                return node

    def comparison(self, first: Node) -> Node:
        offset, symbols, operands = self.token.offset, [], [first]
        while self.token.text in _COMPARISONS:
            symbol = self.advance().text
            if symbol == "not":
                self.expect("in")
            symbols.append("not in" if symbol == "not" else symbol)
            operands.append(self.operation(_SUM))
        return applied(offset, partial(arithmetic.compare, tuple(symbols)), *operands)

    def prefixed(self, weakest: int) -> Node:
        offset = self.token.offset
        if weakest <= _NOT and self.take("not"):
            return applied(offset, arithmetic.invert, self.operation(_NOT))
        if self.take("-"):
            return applied(offset, arithmetic.negate, self.operation(_SIGN))
        if self.take("+"):
            return applied(offset, arithmetic.number, self.operation(_SIGN))
        node = self.suffixed()
        if self.token.text == "**":
            return applied(self.advance().offset, arithmetic.power, node, self.operation(_SIGN))
        return node

    def suffixed(self) -> Node:
        node = Constant(self.token.offset, 1) if self.token.kind == "die" else self.atom()
        while True:
            kind, _, offset = self.token
            if kind == "die":
                node = self.dice(node)
            elif self.take("["):
                node = applied(offset, arithmetic.element, node, self.whole())
                self.expect("]")
            elif self.take("%"):
                if self.token.kind in ("number", "name") or self.token.text == "(":
                    raise mistake("% means percent", "For a remainder, write mod(a, b).", offset)
                node = applied(offset, arithmetic.divide, node, Constant(offset, 100))
            else:
                return node

    def dice(self, count: Node) -> Node:
        _, text, offset = self.advance()
        is_fate = text[1:] in ("f", "F")
        sides = _number("3" if is_fate else text[1:].replace("%", "100"), offset) if text[1:] else self.atom()
        operands = [count, sides]
        rules: dict[str, tuple[int, int]] = {}
        while found := _DICE_RULE.match(self.text, self.token.offset):
            rule = found["rule"].lower()
            kind = "k" if rule[0] == "k" else rule
            if kind in rules or _CLASHES.get(kind, set()) & rules.keys() or (kind == "cs" and not found["number"]):
                fix = "Write a reroll first. Then either keep some, or explode and count: 4d6r1kh3, 6d10!cs>=8."
                raise mistake(f'"{found[0]}" cannot be used here', fix, found.start())
            if kind == "!" and self.text.startswith(("<", ">"), found.end()):
                fix = "To count the dice that pass, write 6d10!cs>=8. To compare the total, put a space after the !."
                raise mistake("a die explodes only on its highest face", fix, found.end())
            number = int(found["number"] or 1)
            rules[kind] = _faces(found["sign"] or "=", number)
            if kind == "k":
                operands.append(Constant(found.start(), number if rule == "kh" else -number))
            self.position, self.token = found.end(), _Token("", "", 0)
            self.advance()
        if not is_fate and rules.keys() <= {"k"}:
            return _shallow(nodes.DiceRoll(count.offset, *operands))
        rule_of_faces = nodes.Faces(-1 if is_fate else 1, rules.get("r"), "!" in rules, rules.get("cs"))
        return _shallow(nodes.DicePool(count.offset, rule_of_faces, *operands))

    def atom(self) -> Node:
        if self.token.kind not in ("number", "date", "text", "name") and self.token.text not in (
            "(",
            "[",
            "true",
            "false",
        ):
            raise self.unexpected("A number, a name or a bracket belongs here.")
        kind, text, offset = self.advance()
        if kind == "number":
            self.refuse_date(offset)
            return _number(text, offset)
        if kind == "date":
            return self.date(text, offset)
        if kind == "text":
            return Constant(offset, text[1:-1])
        if kind == "name":
            while self.is_in_template and self.token.kind in ("name", "number"):
                text += f" {self.advance().text}"
            return self.call(text, offset) if self.take("(") else named(offset, text, self.item)
        if text == "[":
            return applied(offset, arithmetic.make_list, *self.arguments("]"))
        if text == "(":
            node = self.whole()
            self.expect(")")
            return node
        return Constant(offset, text == "true")

    def date(self, text: str, offset: int) -> Node:
        typed = _MEANT_AS_DATE.match(self.text, offset)
        whole = max(text, typed[0] if typed else "", key=len)
        if not dates.is_date(whole):
            raise mistake(f'"{whole:.40}" is not a date', dates.HOW, offset)
        return Constant(offset, text)

    def refuse_date(self, offset: int) -> None:
        """1/8/2048 is a fine chance, but is not compared with anything."""
        if date := _DATE.match(self.text, offset):
            beside = self.text[:offset].rstrip()[-1:] + self.text[date.end() :].lstrip()[:1]
            if "-" in date[0] or re.search("[<>=]", beside) or re.search(r"\b0", date[0]):
                fix = "Write a date as in 2027-01-15. For arithmetic, put spaces round the signs."
                raise mistake(f"{date[0]} looks like a date, but is not written as one", fix, offset)

    def call(self, name: str, offset: int) -> Node:
        counting = ("count", "total") * self.is_of_drops
        if name.lower() in counting:
            kind, text, place = self.advance()
            if kind not in ("text", "name") or not self.take(")"):
                example = "count('rare item')" if name.lower() == "count" else "total('price')"
                fix = f"Write {example}. A name with an apostrophe needs double quotes."
                raise mistake(f"{name}() takes one name, in quotes", fix, place)
            return nodes.Name(place, f"{name.lower()}:{text[1:-1] if kind == 'text' else text}")
        if name.lower() not in _FUNCTIONS:
            fix = did_you_mean(name, [*counting, *_FUNCTIONS], "functions")
            raise mistake(f'there is no function "{name}"', fix, offset)
        function, fewest, most, usage = _FUNCTIONS[name.lower()]
        arguments = self.arguments(")")
        if not fewest <= len(arguments) <= most:
            raise mistake(f"{name}() cannot take {len(arguments)} values", f"Write {name}({usage}).", offset)
        if function in (arithmetic.prd, nodes.Binomial):
            chance = arguments[-1]
            if type(chance) is Constant and not 0 <= arithmetic.number(chance.value) <= 1:
                raise mistake("a chance is from 0 to 100%", "Write it as 25% or 0.25.", chance.offset)
        if function is arithmetic.prd:
            arguments.append(nodes.Name(offset, "misses"))
        if isinstance(function, type):
            return _shallow(function(offset, *arguments))
        return applied(offset, function, *arguments)

    def refuse_decimal_comma(self, offset: int) -> None:
        if any(
            it.start() < offset < it.end() for it in _DECIMAL_COMMA.finditer(self.text, max(0, offset - 9), offset + 3)
        ):
            raise mistake("this comma parts two values, but looks like part of a number", _FIXES[","], offset)

    def arguments(self, closer: str) -> list[Node]:
        found = []
        while not self.take(closer):
            found.append(self.whole())
            if self.token.text == ",":
                self.refuse_decimal_comma(self.token.offset)
            if not self.take(","):
                self.expect(closer)
                break
        return found


def _faces(sign: str, number: int) -> tuple[int, int]:
    """The lowest and the highest that a comparison lets through."""
    return -1 if "<" in sign else number + (sign == ">"), limits.SIDES if ">" in sign else number - (sign == "<")


def _number(text: str, offset: int) -> Node:
    digits, _, exponent = text.lower().partition("e")
    if max(len(digits), len(exponent)) > limits.DIGITS or abs(int(exponent or 0)) > limits.DIGITS:
        raise mistake(f"a number has more than the limit of {limits.DIGITS:,} digits", "Shorten it.", offset)
    return Constant(offset, arithmetic.exact(int(text) if text.isdigit() else Fraction(text)))


def applied(offset: int, function: Callable[..., Value], *operands: Node) -> Node:
    """The operation, or at once its value if that is already known."""
    node = _shallow(Apply(offset, function, *operands))
    if all(type(operand) is Constant for operand in operands):
        start = min([offset, *(operand.offset for operand in operands)])
        return Constant(start, node.evaluate({}, None))  # type: ignore[arg-type]
    return node


def _shallow(node: Node) -> Node:
    if node.depth > _TREE_DEPTH:
        raise _too_deep(node.offset)
    return node


def _too_deep(offset: int) -> NoValue:
    return mistake("the formula is nested past the limit", 'Split it with "let".', offset)


def mistake(cause: str, fix: str, offset: int) -> NoValue:
    error = NoValue(cause, fix)
    error.offset = offset
    return error
