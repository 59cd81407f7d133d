"""The place that code is being written to, and what is visible from it."""

import contextlib
import copy
import itertools


class Scope:
    def __init__(self, shape):
        self.shape = shape
        self.threads = shape[0] * shape[1] * shape[2]
        # Whether the kernel's guards may read its inputs.
        self.reads_inputs = False
        self.numbers = itertools.count()
        self.declarations, self.lines = [], []
        self.indent = 1
        self.readable, self.writable = [], []
        # Numbers the iterations of the enclosing loops, which tells one execution from the next.
        self.iteration = "0"
        # Whether whole warps get here, so that a cross-lane operation is legal.
        self.converged = False
        # Whether a loop may be left by a return, which would make later trips differ from the first.
        self.may_return = True

    def name(self, stem):
        return f"{stem}{next(self.numbers)}"

    def emit(self, line):
        self.lines.append("  " * self.indent + line)

    def declare(self, text):
        self.declarations.append(text)

    @contextlib.contextmanager
    def block(self, opening, closing="}"):
        inner = copy.copy(self)
        inner.indent += 1
        inner.readable, inner.writable = list(self.readable), list(self.writable)
        inner.converged = False
        self.emit(f"{opening} {{".lstrip())
        yield inner
        self.emit(closing)

    @contextlib.contextmanager
    def function(self, opening, parameters, closing="}"):
        outside = copy.copy(self)
        outside.lines, outside.indent = [], 0
        outside.readable, outside.writable = list(parameters), []
        with outside.block(opening, closing) as body:
            yield body
        self.declare("\n".join(outside.lines))
