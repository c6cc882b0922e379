"""The reference for random kernels: runs a tree on every lane of every warp, under masks, and
counts by the rules of docs/predict-model.md. It shares nothing with the product."""

import math
import operator

import numpy as np
from ptx import COUNTS
from random_kernel import DATA_LENGTH, SHARED_BYTES

WORD = 0xFFFFFFFF
LANES = np.arange(32)


def signed(values):
    return (values ^ 1 << 31) - (1 << 31)


def bits_of(values):
    return values[..., None] >> LANES & 1


def quotient(left, right):
    return np.sign(left) * (abs(left) // right)


OPERATIONS = {
    "add": operator.add,
    "sub": operator.sub,
    "mul.lo": operator.mul,
    "mul.hi": lambda left, right: ((left >> 16) * right + ((left & 0xFFFF) * right >> 16)) >> 16,
    "div": quotient,
    "rem": lambda left, right: left - quotient(left, right) * right,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "min": np.minimum,
    "max": np.maximum,
    "shl": operator.lshift,
    "shr": operator.rshift,
    "popc": lambda values: bits_of(values).sum(-1),
    "brev": lambda values: (bits_of(values) << 31 - LANES).sum(-1),
    "clz": lambda values: (values[..., None] >> LANES == 0).sum(-1),
} | {name: getattr(operator, name) for name in ("lt", "le", "gt", "ge", "eq", "ne")}


def distinct(keys, active):
    """Marks one active lane for each different key in a row."""
    earlier = np.tri(keys.shape[1], k=-1, dtype=bool) & active[:, None, :]
    return active & ~((keys[:, :, None] == keys[:, None, :]) & earlier).any(-1)


def wavefronts(addresses, active, size, is_load):
    def phases_of(width):
        words = (addresses // 4).reshape(-1, width)
        banks = np.where(distinct(words, active.reshape(-1, width)), words % 32, -1)
        return (banks[:, :, None] == LANES).sum(1).max(1).reshape(len(addresses), -1).sum(1)

    def agrees(distance):
        other = LANES ^ distance
        return (~active | ~active[:, other] | (addresses == addresses[:, other])).all(1)

    width = 128 // max(size, 4)
    if not is_load or size < 8:
        return phases_of(width)
    return np.where(agrees(1) | agrees(2), phases_of(2 * width), phases_of(width))


class Run:
    def __init__(self, statements, grid, block, data):
        warps = -(-math.prod(block) // 32)
        number, thread = np.divmod(
            np.arange(math.prod(grid) * warps * 32).reshape(-1, 32), warps * 32
        )
        self.data = data.astype(np.int64)
        self.counts = dict.fromkeys(COUNTS, 0)
        self.registers = {"%r9": 0 * thread}
        for name, place, shape in (("tid", thread, block), ("ctaid", number, grid)):
            for at, axis in enumerate("xyz"):
                self.registers[f"%{name}.{axis}"] = place // math.prod(shape[:at]) % shape[at]
        self.registers["%t"] = self.registers["%tid.x"]
        self.registers["%i"] = self.registers["%ctaid.x"] * block[0] + self.registers["%t"]
        self.block(statements, thread < math.prod(block))

    def count_global(self, op, addresses, active):
        self.counts[f"global_{op}_requests"] += int(active.any(1).sum())
        self.counts[f"global_{op}_sectors"] += int(distinct(addresses // 32, active).sum())

    def value(self, tree, active):
        if not isinstance(tree, tuple):
            return (
                self.registers[tree]
                if isinstance(tree, str)
                else np.full(active.shape, tree & WORD)
            )
        operands = [self.value(each, active) for each in tree[1:]]
        if tree[0] == "data":
            self.count_global("load", 4 * (operands[0] % DATA_LENGTH), active)
            return self.data[operands[0] % DATA_LENGTH]
        if tree[0] == "select":
            return np.where(operands[2], operands[0], operands[1])
        name, kind = tree[0].rsplit(".", 1)
        return OPERATIONS[name](*map(signed if kind == "s32" else np.asarray, operands)) & WORD

    def holds(self, test, active):
        return active & (self.value(test, active) != 0)

    def assign(self, name, values, active):
        self.registers[name] = np.where(active, values, self.registers.get(name, 0))

    def access(self, op, space, size, index, active):
        op, index = {"ld": "load", "st": "store"}[op], self.value(index, active)
        if space == "global":
            self.count_global(op, signed(index) * size, active)
        else:
            cost = wavefronts(index * size % SHARED_BYTES, active, size, op == "load")
            self.counts[f"shared_{op}_wavefronts"] += int(cost.sum())

    def loop(self, counter, start, bound, step, body, active):
        self.assign(counter, self.value(start, active), active)
        end = self.value(bound, active)
        while (active := active & (self.registers[counter] < end)).any():
            active = self.block(body, active)
            self.assign(counter, self.registers[counter] + step, active)

    def block(self, statements, active):
        """Returns the lanes that reach its end."""
        for kind, *parts in statements:
            if kind == "if":
                taken = self.holds(parts[0], active)
                active = self.block(parts[1], taken) | self.block(parts[2], active & ~taken)
            elif kind in ("break", "return"):
                active = active & ~self.holds(parts[0], active)
            elif kind == "set":
                self.assign("%r9", self.value(parts[0], active), active)
            else:
                getattr(self, kind)(*parts, active)
        return active
