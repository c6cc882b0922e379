"""Random functions of affine loops. Their data is whole numbers, and nothing signed overflows, so
there is one right result. One statement stands on each line."""

import random
from dataclasses import dataclass, field

from syntax import Affine, Array, Branch, Loop, Ref, Statement, function_text

TYPES = ["unsigned"] * 5 + ["unsigned long", "unsigned long", "short", "unsigned char"]
COUNTERS = "ijkl"
MOST_POINTS = 150_000


@dataclass
class Scope:
    """What a statement may name. `ranges` has the sizes and the counters."""

    ranges: dict
    counters: tuple = ()
    scalars: list = field(default_factory=list)
    points: int = 1


class Generator:
    """Of a `plain` nest, the text alone shows which iterations touch one element."""

    def __init__(self, seed, plain=False):
        self.random, self.plain = random.Random(seed), plain
        lengths = [1, 2, 3, 4, 5, 6] if plain else [1, 3, 7, 12, 16, 21, 32, 33, 37, 50, 67, 130]
        self.sizes = {name: self.pick(*lengths) for name in "nm"}
        self.arrays, self.written, self.fresh, self.scalar_count = [], [], [], 0
        self.declares_counters = self.chance(0.7)
        scope = Scope({name: (size, size) for name, size in self.sizes.items()})
        self.body = [] if plain else [self.declaration(scope) for _ in range(self.pick(0, 0, 1, 2))]
        if self.chance(0.25):
            self.body.append(Loop("t", [Affine()], [Affine(self.pick(0, 1, 2))], 1))
            scope.ranges["t"] = (0, 2)
            self.body[-1].body = self.nests(scope)
        else:
            self.body += self.nests(scope)
        self.text = function_text(self.body, self.arrays, self.declares_counters, self.random)

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, share):
        return self.random.random() < share

    def nests(self, scope):
        body = []
        for _ in range(self.pick(1, 1, 2, 2, 3)):
            self.fresh = []
            body.append(self.loop(scope, self.pick(1, 2, 2, 2, 3, 3, 4)))
            if self.chance(0.1) or any(scalar.is_updated for scalar in scope.scalars):
                body.append(self.store(scope))
        return body

    def bound(self, scope, plain):
        outer = [*scope.counters, *("t" if "t" in scope.ranges else "")]
        if not outer or self.chance(0.8):
            return [plain]
        moving = Affine(self.pick(-1, 0, 0, 1, 3), {self.pick(*outer): self.pick(1, 1, 1, 1, 2)})
        return [moving, plain] if self.chance(0.3) else [moving]

    def loop(self, scope, depth):
        fitting = [size for size in "nm" if scope.points * self.sizes[size] < MOST_POINTS]
        end = Affine(self.pick(1, 2, 4, 10))
        if fitting and self.chance(0.85):
            end = Affine(self.pick(-1, -1, -1, -2, 0), {self.pick(*fitting): 1})
        lows = self.bound(scope, Affine(self.pick(0, 0, 0, 0, 1, 2, -3)))
        highs = self.bound(scope, end) if fitting else [end]
        step = self.pick(*[1] * 10, -1, -1, 2, 3, -2)
        if step != 1:
            lows, highs = (lows[:1], highs) if step > 0 else (lows, highs[:1])
        loop = Loop(COUNTERS[len(scope.counters)], lows, highs, step)
        low = max(bound.range(scope.ranges)[0] for bound in lows)
        high = max(low, min(bound.range(scope.ranges)[1] for bound in highs))
        inner = Scope(
            scope.ranges | {loop.counter: (low, high)},
            (*scope.counters, loop.counter),
            list(scope.scalars),
            scope.points * (high - low + 1),
        )
        loop.body = self.block(inner, depth - 1)
        return loop

    def block(self, scope, depth):
        body = []
        if self.chance(0.35):
            body.append(self.declaration(scope))
        own = scope.scalars[-1] if body else None
        for _ in range(self.pick(1, 1, 1, 2)):
            if depth == 0 or self.chance(0.25):
                body.append(self.statement(scope))
            if depth > 0:
                loop = self.loop(scope, depth)
                if self.chance(0.08):
                    # Around an empty loop alone, the tuner would drop the branch and what it reads.
                    loop = Branch(*self.condition(scope), [loop], [self.store(scope)])
                body.append(loop)
        if own or (depth > 0 and self.chance(0.2)):
            body.append(self.store(scope, own))
        return body

    def declaration(self, scope):
        self.scalar_count += 1
        scalar = Array(f"s{self.scalar_count}", self.pick(*TYPES), 0, "scalar")
        value, reads = self.value(scope, 0)
        scope.scalars.append(scalar)
        return Statement(f"{scalar.type} {{}} = {value};", Ref(scalar), reads, declares=True)

    def statement(self, scope):
        if self.chance(0.15):
            otherwise = [self.statement(scope)] if self.chance(0.4) else []
            return Branch(*self.condition(scope), [self.statement(scope)], otherwise)
        if scope.scalars and self.chance(0.6):
            scalar = scope.scalars[-1] if self.chance(0.8) else self.pick(*scope.scalars)
            scalar.is_updated = True
            return self.assignment(scope, Ref(scalar), 0.15 * (not self.plain))
        return self.store(scope)

    def assignment(self, scope, target, overwrites, extra=None):
        value, reads = self.value(scope, self.pick(0, 1, 1, 2))
        if extra:
            value, reads = f"{value} + {{}}", [*reads, Ref(extra)]
        if self.chance(overwrites):
            return Statement(f"{{}} = {value};", target, reads)
        if self.chance(0.12):
            value, sign = f"({target.array.type})({value})", self.pick("<", ">")
            text = f"{{}} = {value} {sign} {{}} ? {value} : {{}};"
            return Statement(text, target, [*reads, target, *reads, target])
        update = self.pick(*["+= {}"] * 6, "-= {}", "^= {}", "*= ({}) | 1u").format(value)
        return Statement(f"{{}} {update};", target, reads, updates=True)

    def store(self, scope, scalar=None):
        """Most stores tell the iterations apart, or else few nests would have a parallel loop."""
        counters = list(scope.counters)
        if len(counters) > 3 or (len(counters) > 1 and self.chance(0.3)):
            counters.remove(self.pick(counters[-1], *counters))
        if self.chance(0.25):
            self.random.shuffle(counters)
        rank = max(1, len(counters))
        known = [ref for ref in self.fresh if ref.counters() == set(counters)]
        if known and self.chance(0.5):
            ref = self.pick(*known)
            ref = self.ref(scope, ref.array, ref.subscripts, ref.member)
        else:
            subscripts = [self.subscript(scope, counter, 0.12) for counter in counters]
            array = self.array(self.written, rank, 0.4)
            ref = self.ref(scope, array, subscripts or [Affine(self.pick(0, 1))])
        scalar = scalar or (self.pick(*scope.scalars) if scope.scalars else None)
        statement = self.assignment(scope, ref, 0.6, scalar if self.chance(0.9) else None)
        self.fresh.append(ref)
        if ref.array not in self.written:
            self.written.append(ref.array)
        return statement

    def array(self, known, rank, reuses):
        known = [array for array in known if array.rank == rank]
        if known and self.chance(reuses):
            return self.pick(*known)
        style = self.pick("array", "array", "array", "flat", "flat", "struct")
        array = Array(f"a{len(self.arrays)}", self.pick(*TYPES), rank, style)
        array.slack = [self.pick(0, 0, 0, 1, 2) for _ in range(rank)]
        self.arrays.append(array)
        return array

    def subscript(self, scope, counter, oddness):
        terms = {counter: self.pick(2, -1, -1, 3) if self.chance(oddness) else 1}
        if self.chance(oddness):
            terms.setdefault(self.pick(*scope.ranges), self.pick(1, 1, -1))
        return Affine(self.pick(-2, -1, 1, 2, 5) if self.chance(2 * oddness) else 0, terms)

    def ref(self, scope, array, subscripts, member=None):
        array.cover([subscript.range(scope.ranges) for subscript in subscripts])
        return Ref(array, subscripts, member or self.pick("x", "x", "y", "z"))

    def read(self, scope):
        visible = [ref for ref in self.fresh if ref.names() <= set(scope.ranges)]
        if visible and self.chance(0.2):
            ref = self.pick(*visible)
            moved = [Affine(own.constant + self.pick(*[0] * 8, -1, 1), own.terms) for own in ref]
            return self.ref(scope, ref.array, moved, ref.member)
        counters = [counter for counter in scope.counters if self.chance(0.7)][-3:]
        if self.chance(0.3):
            self.random.shuffle(counters)
        subscripts = [self.subscript(scope, counter, 0.2) for counter in counters]
        current = [ref.array for ref in self.fresh if self.chance(0.9)]
        others = [array for array in self.arrays if array not in current]
        array = self.array(others, max(1, len(counters)), 0.7)
        return self.ref(scope, array, subscripts or [Affine(self.pick(0, 2))])

    def leaf(self, scope):
        if scope.scalars and self.chance(0.06):
            return "{}", [Ref(self.pick(*scope.scalars))]
        if self.chance(0.15):
            return self.pick("3", "factor", *scope.ranges), []
        if not self.plain and self.chance(0.05):
            return f"{self.pick('TABLE', 'lookup')}[(unsigned){{}} % 5]", [self.read(scope)]
        return "{}", [self.read(scope)]

    def value(self, scope, depth):
        """The text, with braces for each of the references."""
        if depth == 0:
            return self.leaf(scope)
        (left, reads), (right, more) = self.value(scope, depth - 1), self.value(scope, depth - 1)
        if not self.plain and self.chance(0.1):
            test, first, _ = self.condition(scope)
            return f"({test} ? {left} : {right})", first + reads + more
        forms = ["({} + {})"] * 3 + ["(unsigned){} * {}"] * 3
        forms += ["({} - {})", "({} ^ {})", "({} / 3 + {})", "(({} >> 2) - ({} & 7))"]
        return self.pick(*forms).format(left, right), reads + more

    def condition(self, scope):
        """The text, its references, and whether the counters alone decide it."""
        names = [*scope.counters] or [*scope.ranges]
        if not self.plain and self.chance(0.4):
            return self.pick("{} % 3 == 0", "{} & 4"), [self.read(scope)], False
        if not self.plain and self.chance(0.2):
            return f"{self.pick(*names)} % 2", [], False
        tests = [
            f"{self.pick(*names)} {self.pick('<', '<=', '>', '>=', '==', '!=')} "
            f"{Affine(self.pick(-1, 0, 0, 2), {self.pick(*scope.ranges): 1})}"
            for _ in range(self.pick(1, 1, 2))
        ]
        return self.pick(" && ", " || ").join(tests), [], True
