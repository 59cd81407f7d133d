"""Typed integer expressions, with a bound on their size that keeps signed overflow out."""

from typing import NamedTuple


class Type(NamedTuple):
    name: str
    bits: int
    signed: bool

    @property
    def limit(self):
        """The largest magnitude of any value."""
        return 2 ** (self.bits - 1) if self.signed else 2**self.bits - 1


INT = Type("int", 32, True)
UNSIGNED = Type("unsigned", 32, False)
WIDE = Type("unsigned long long", 64, False)
BOOL = Type("bool", 1, False)
TYPES = [
    INT, UNSIGNED, INT, UNSIGNED, WIDE, Type("long long", 64, True),
    Type("short", 16, True), Type("unsigned short", 16, False),
    Type("signed char", 8, True), Type("unsigned char", 8, False),
]


class Value(NamedTuple):
    text: str
    type: Type
    bound: int
    may_be_negative: bool = False

    def __str__(self):
        return self.text

    def spelled(self, text):
        return self._replace(text=text)


def anything(text, type_):
    return Value(text, type_, type_.limit, type_.signed)


def literal(number):
    return Value(str(number) if number >= 0 else f"({number})", INT, abs(number), number < 0)


def truth(text):
    return Value(f"({text})", BOOL, 1)


def converted(value, type_):
    """The value after an implicit conversion."""
    if value.bound < type_.limit and (type_.signed or not value.may_be_negative):
        return value._replace(type=type_)
    return anything(value.text, type_)


def cast(value, type_):
    return converted(value, type_).spelled(f"static_cast<{type_.name}>({value})")


def common_type(*values):
    promoted = [value.type if value.type.bits >= 32 else INT for value in values]
    return max(promoted, key=lambda type_: (type_.bits, not type_.signed))


def binary(left, operator, right):
    """A divisor must be positive, and a shift count a small number."""
    type_ = common_type(left) if operator in ("<<", ">>") else common_type(left, right)
    a = converted(left, type_)
    b = right if operator in ("<<", ">>") else converted(right, type_)
    negative = a.may_be_negative or b.may_be_negative or operator == "-"
    if operator in "+-":
        bound = a.bound + b.bound
    elif operator in ("*", "<<"):
        bound = a.bound * (b.bound if operator == "*" else 2**b.bound)
    elif operator in "&|^":
        bound = 2 * max(a.bound, b.bound) + 1
    else:
        bound = b.bound if operator == "%" else a.bound

    overflows = bound >= type_.limit and operator in ("+", "-", "*", "<<")
    if type_.signed and (overflows or (operator == "<<" and negative)):
        return binary(cast(left, UNSIGNED if type_.bits == 32 else WIDE), operator, right)
    return converted(Value(f"({left} {operator} {right})", type_, bound, negative), type_)


def either(text, first, second):
    """An expression that yields one of two values."""
    type_ = first.type if first.type == second.type else common_type(first, second)
    a, b = converted(first, type_), converted(second, type_)
    return Value(text, type_, max(a.bound, b.bound), a.may_be_negative or b.may_be_negative)
