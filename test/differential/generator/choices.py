"""The generator's source of decisions, kept as a tree so that a kernel can be shrunk.

Zero is always the simplest decision, and a decision that was not recorded is zero. So any edit of
the tree still gives a valid kernel.
"""

import functools
from typing import NamedTuple


class Tree(NamedTuple):
    picks: tuple = ()
    children: tuple = ()


class Choices:
    def __init__(self, random=None, replay=None):
        self.random, self.replay = random, replay or Tree()
        self.picks, self.children = [], []

    def below(self, limit):
        if self.random:
            pick = self.random.getrandbits(32) % limit
        else:
            pending = self.replay.picks[len(self.picks):]
            pick = pending[0] % limit if pending else 0
        self.picks.append(pick)
        return pick

    def one_of(self, options):
        return options[self.below(len(options))]

    def chance(self, percent):
        return self.below(100) >= 100 - percent

    def branch(self):
        pending = self.replay.children[len(self.children):]
        self.children.append(Choices(self.random, pending[0] if pending else None))
        return self.children[-1]

    def tree(self):
        return Tree(tuple(self.picks), tuple(child.tree() for child in self.children))


def part(function):
    """Gives `function(scope, choose, ...)` a branch of its own, which shrinks as one."""

    @functools.wraps(function)
    def with_branch(scope, choose, *arguments):
        return function(scope, choose.branch(), *arguments)

    return with_branch


def simpler(tree):
    """Yields the trees that are one edit simpler, the boldest edits first."""
    picks, children = tree
    yield Tree()
    yield from children
    for index in range(len(children)):
        yield Tree(picks, children[:index] + children[index + 1:])
    for index, pick in enumerate(picks):
        for smaller in sorted({0, pick - 1}) if pick else ():
            yield Tree((*picks[:index], smaller, *picks[index + 1:]), children)
    for index, child in enumerate(children):
        for edited in simpler(child):
            yield Tree(picks, (*children[:index], edited, *children[index + 1:]))
