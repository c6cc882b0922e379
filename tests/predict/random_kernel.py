"""Random structured kernels, as trees. `simt.py` runs them, and `Writer` turns them into PTX."""

import random

from ptx import kernel

DATA_LENGTH = 256
SHARED_BYTES = 16384
INDICES = [f"%{what}.{axis}" for what in ("tid", "ctaid") for axis in "xyz"]
BINARY = ["add.u32", "sub.u32", "mul.lo.u32", "and.b32", "or.b32", "xor.b32", "min.s32", "max.u32"]
WITH_CONSTANT = [
    "mul.lo.u32",
    "add.u32",
    "div.u32",
    "div.s32",
    "rem.u32",
    "rem.s32",
    "and.b32",
    "xor.b32",
]
SHIFTS = ["shl.b32", "shr.u32", "shr.s32"]
TESTS = ["lt.s32", "le.s32", "gt.s32", "ge.s32", "lt.u32", "ge.u32", "eq.u32", "ne.u32"]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.counters = []
        self.names = 0
        # Mostly affine kernels reach the closed forms, and the others their limits.
        self.wildness = self.random.choice([0, 0.1, 0.1, 0.5])

    def constant(self):
        pick = self.random
        return pick.choice([pick.randint(1, 9), 1 << pick.randint(0, 8), pick.randint(1, 300)])

    def value(self, depth=3):
        pick = self.random
        if depth == 0 or pick.random() < 0.15:
            return pick.choice([*INDICES, "%i", "%i", "%t", "%r9", *self.counters * 3])
        inner = self.value(depth - 1)
        if pick.random() >= self.wildness:
            if pick.random() < 0.5:
                return (
                    pick.choice(["add.u32", "add.u32", "sub.u32"]),
                    inner,
                    self.value(depth - 1),
                )
            return (
                pick.choice(WITH_CONSTANT[:2]),
                inner,
                self.constant() * pick.choice([1, 1, -1]),
            )
        return pick.choice(
            [
                *[(pick.choice(WITH_CONSTANT), inner, self.constant())] * 4,
                (pick.choice(SHIFTS), inner, pick.randint(0, 9)),
                (pick.choice(BINARY), inner, self.value(depth - 1)),
                (pick.choice(["popc.b32", "brev.b32", "clz.b32"]), inner),
                ("mul.hi.u32", inner, pick.getrandbits(32)),
                ("select", inner, self.value(depth - 1), self.test(depth - 1)),
                ("data", inner),
            ]
        )

    def test(self, depth=2):
        pick = self.random
        if pick.random() < 0.15:
            return (
                pick.choice(TESTS),
                ("or.b32", self.value(depth), self.value(depth)),
                pick.choice([0, -1]),
            )
        return (pick.choice(TESTS), self.value(depth), self.constant() * pick.choice([0, 1, 7]))

    def loop(self, depth):
        pick = self.random
        self.names += 1
        counter = f"%r{9 + self.names}"
        step = pick.choice([1, 1, 3, 32])
        start = pick.choice([0, ("rem.u32", self.value(1), self.constant())])
        bound = pick.choice(
            [step * pick.randint(1, 40 // (1 + 3 * len(self.counters)))] * 2
            + [("rem.u32", self.value(2), 6 * step)]
        )
        self.counters.append(counter)
        body = self.block(depth - 1)
        self.counters.pop()
        return ("loop", counter, start, bound, step, body)

    def statement(self, depth):
        pick = self.random
        roll = pick.random() if depth > 0 else 1
        if roll < 0.2:
            return ("if", self.test(), self.block(depth - 1), self.block(depth - 1)[1:])
        if roll < 0.4 and len(self.counters) < 2:
            return self.loop(depth)
        if roll < 0.45:
            return ("break" if self.counters else "return", self.test())
        if roll < 0.52:
            return ("set", ("add.u32", "%r9", self.value(1)))
        kind = pick.choice(["ld", "st"]), pick.choice(["global", "global", "shared"])
        return ("access", *kind, pick.choice([1, 2, 4, 4, 8, 16]), self.value())

    def block(self, depth=3):
        return [self.statement(depth) for _ in range(self.random.randint(1, 3))]

    def shapes(self):
        pick = self.random
        grid = pick.choice(
            [(pick.randint(1, 150), 1, 1), tuple(pick.randint(1, n) for n in (14, 9, 3))]
        )
        block = pick.choice([(32, 1, 1), (64, 1, 1), tuple(pick.randint(1, n) for n in (20, 3, 2))])
        return grid, block


class Writer:
    """Accesses are volatile and loops forbid unrolling, so that ptxas would leave them alone."""

    TYPES = {
        1: "u8 %r2",
        2: "u16 %r2",
        4: "u32 %r2",
        8: "v2.u32 {%r2, %r3}",
        16: "v4.u32 {%r2, %r3, %r4, %r5}",
    }

    def __init__(self, statements):
        self.lines = ["mov.u32 %r9, 0;"]
        self.count = 0
        self.ends = []
        self.block(statements)
        self.text = kernel("\n".join(self.lines))

    def fresh(self):
        self.count += 1
        return self.count

    def value(self, tree):
        result = f"%r{100 + self.fresh()}"
        if not isinstance(tree, tuple):
            self.lines.append(f"mov.u32 {result}, {tree};")
        elif tree[0] == "data":
            place = self.value(("and.b32", tree[1], DATA_LENGTH - 1))
            self.lines.append(
                f"mad.wide.u32 %d0, {place}, 4, %b; ld.volatile.global.u32 {result}, [%d0];"
            )
        elif tree[0] == "select":
            operands = self.value(tree[1]), self.value(tree[2]), self.test(tree[3])
            self.lines.append(f"selp.b32 {result}, {', '.join(operands)};")
        else:
            self.lines.append(f"{tree[0]} {result}, {self.operands(tree)};")
        return result

    def operands(self, tree):
        return ", ".join(
            str(each) if isinstance(each, int) else self.value(each) for each in tree[1:]
        )

    def test(self, tree):
        operands = self.operands(tree)
        self.lines.append(f"setp.{tree[0]} %p0, {operands};")
        return "%p0"

    def access(self, op, space, size, index):
        kind, registers = self.TYPES[size].split(" ", 1)
        if space == "global":
            self.lines.append(f"mad.wide.s32 %d1, {self.value(index)}, {size}, %a;")
        else:
            place = self.value(("and.b32", index, SHARED_BYTES // size - 1))
            self.lines.append(f"mad.lo.u32 %r6, {place}, {size}, %s;")
        address = "[%d1]" if space == "global" else "[%r6]"
        operands = f"{registers}, {address}" if op == "ld" else f"{address}, {registers}"
        self.lines.append(f"{op}.volatile.{space}.{kind} {operands};")

    def branch(self, test, label, negated=False):
        self.lines.append(f"@{'!' * negated}{self.test(test)} bra {label};")

    def choice(self, test, taken, other):
        label = f"L{self.fresh()}"
        self.branch(test, f"{label}_else", negated=True)
        self.block(taken)
        self.lines.append(f"bra {label}; {label}_else:")
        self.block(other)
        self.lines.append(f"{label}:")

    def loop(self, counter, start, bound, step, body):
        label = f"L{self.fresh()}"
        self.lines.append(f"mov.u32 {counter}, {self.value(start)};")
        goes_on = ("lt.s32", counter, self.value(bound))
        self.branch(goes_on, f"{label}_end", negated=True)
        self.lines.append(f'{label}: .pragma "nounroll";')
        self.ends.append(f"{label}_end")
        self.block(body)
        self.lines.append(f"add.u32 {counter}, {counter}, {step};")
        self.branch(goes_on, label)
        self.lines.append(f"{self.ends.pop()}:")

    def block(self, statements):
        for kind, *parts in statements:
            if kind == "break":
                self.branch(parts[0], self.ends[-1])
            elif kind == "return":
                self.lines.append(f"@{self.test(parts[0])} ret;")
            elif kind == "set":
                self.lines.append(f"mov.u32 %r9, {self.value(parts[0])};")
            else:
                {"access": self.access, "if": self.choice, "loop": self.loop}[kind](*parts)
