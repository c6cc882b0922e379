"""Heap dumps written here, record by record."""

import gzip
import random
import struct
from dataclasses import dataclass

import pytest
from lwheap import Heap, Object

REFERENCE, BYTE, INT = 2, 8, 10
PRIMITIVE_SIZES = {4: 1, 5: 2, 6: 4, 7: 8, 8: 1, 9: 2, 10: 4, 11: 8}
TAG_CLASS, TAG_UNKNOWN_CLASS, TAG_FIRST_CLASS = 1, 2, 16


def record(tag, body=b""):
    return struct.pack(">BII", tag, 0, len(body)) + body


@dataclass
class Writer:
    """A field is a pair of a basic type and, for a reference, an id."""

    id_size: int = 8

    def ids(self, *ids):
        return b"".join(name.to_bytes(self.id_size, "big") for name in ids)

    def value(self, kind, name):
        return self.ids(name) if kind == REFERENCE else b"\xa5" * PRIMITIVE_SIZES.get(kind, 0)

    def start(self, tag, name):
        return bytes([tag]) + self.ids(name) + bytes(4)

    def root(self, name, tag=0xFF):
        extra = {1: self.id_size, 2: 8, 3: 8, 4: 4, 6: 4, 8: 8}.get(tag, 0)
        return bytes([tag]) + self.ids(name) + b"\1" * extra

    def class_(self, name, links=(0, 0, 0, 0), kinds=(), statics=(), constants=()):
        tables = [
            [b"\0\1" + bytes([kind]) + self.value(kind, to) for kind, to in constants],
            [self.ids(name) + bytes([kind]) + self.value(kind, to) for kind, to in statics],
            [self.ids(name) + bytes([kind]) for kind in kinds],
        ]
        rest = b"".join(struct.pack(">H", len(table)) + b"".join(table) for table in tables)
        return self.start(0x20, name) + self.ids(*links, name, name) + bytes(4) + rest

    def instance(self, name, of, fields=()):
        values = b"".join(self.value(*field) for field in fields)
        return self.start(0x21, name) + self.ids(of) + struct.pack(">I", len(values)) + values

    def array(self, name, of, elements):
        return self.start(0x22, name) + struct.pack(">I", len(elements)) + self.ids(of, *elements)

    def primitives(self, name, kind, length):
        head = self.start(0x23, name) + struct.pack(">IB", length, kind)
        return head + self.value(kind, 0) * length

    def file(self, *records, version=b"1.0.2"):
        header = b"JAVA PROFILE " + version + b"\0" + struct.pack(">IQ", self.id_size, 0)
        return header + b"".join(records)

    def dump(self, *sub_records):
        return self.file(record(0x1C, b"".join(sub_records)), record(0x2C))


class RandomDump:
    """Each entry is an object's record, its tag or else its class, its slots' ids, and its size."""

    def __init__(self, generator, writer):
        self.generator, self.writer = generator, writer
        self.names = [16 * step + 8 for step in generator.sample(range(2**27), 120)]
        self.names = [name << 8 * (writer.id_size - 4) for name in self.names]
        self.layouts = {0: []}
        self.entries = {name: self.make_class(name) for name in self.names[:12]}
        self.entries |= {name: self.make_object(name) for name in self.names[12:]}

    def target(self):
        return self.generator.choice([0, 0, 0, 12345, self.generator.choice(self.names)])

    def kinds(self):
        choices = [REFERENCE] * 6 + list(PRIMITIVE_SIZES)
        return self.generator.choices(choices, k=self.generator.randrange(4))

    def fields(self, kinds):
        fields = [(kind, self.target()) for kind in kinds]
        slots = [name for kind, name in fields if kind == REFERENCE]
        return fields, slots, sum(PRIMITIVE_SIZES.get(kind, 0) for kind in kinds)

    def make_class(self, name):
        links = [self.generator.choice(list(self.layouts)), *(self.target() for _ in range(3))]
        kinds = self.kinds()
        self.layouts[name] = kinds + self.layouts[links[0]]
        statics, slots, size = self.fields(self.kinds())
        constants = self.fields(self.kinds())[0]
        data = self.writer.class_(name, links, kinds, statics, constants)
        return data, TAG_CLASS, links + slots, size

    def make_object(self, name):
        of, length = self.generator.choice(self.names[:12]), self.generator.randrange(9)
        match self.generator.randrange(4):
            case 0:
                kind = self.generator.choice(list(PRIMITIVE_SIZES))
                data = self.writer.primitives(name, kind, length)
                return data, kind, [], length * PRIMITIVE_SIZES[kind]
            case 1:
                of = self.generator.choice([of, 12345])
                elements = [self.target() for _ in range(length)]
                return self.writer.array(name, of, elements), None, [of, *elements], 0
        fields, slots, size = self.fields(self.layouts[of])
        return self.writer.instance(name, of, fields), None, [of, *slots], size

    def expected(self, order, roots):
        index = {name: place for place, name in enumerate(order)}
        classes = [name for name in order if name in self.layouts]
        tags = {name: TAG_FIRST_CLASS + number for number, name in enumerate(classes)}
        objects = [
            Object(tag or tags.get(ids[0], TAG_UNKNOWN_CLASS), [*map(index.get, ids)], bytes(size))
            for _, tag, ids, size in map(self.entries.get, order)
        ]
        return Heap(objects, [index[name] for name in dict.fromkeys(roots) if name in index])


@pytest.mark.parametrize("seed", [pytest.param(0, marks=pytest.mark.on_device), *range(1, 16)])
def test_random_dumps(collect, seed):
    generator, writer = random.Random(seed), Writer(id_size=8 - seed % 2 * 4)
    dump = RandomDump(generator, writer)
    order = generator.sample(dump.names, len(dump.names))
    roots = [*generator.choices(dump.names, k=5), 0, 12345] * 2
    parts = [writer.root(name, [0xFF, *range(1, 9)][n % 9]) for n, name in enumerate(roots)]
    parts[3:3] = [dump.entries[name][0] for name in order]
    if seed % 3 == 0:
        data = writer.file(record(0x0C, b"".join(parts)), version=b"1.0.1")
    else:
        segments = [record(0x1C, b"".join(parts[at : at + 7])) for at in range(0, len(parts), 7)]
        data = writer.file(record(1, b"a name"), record(0x1C), *segments, record(0x2C))
    if seed % 4 == 0:
        data = b"".join(gzip.compress(data[at : at + 99]) for at in range(0, len(data), 99))
    assert collect.heap(data) == dump.expected(order, roots)


W = Writer()


def test_roots_are_ids_in_either_base(collect):
    data = W.dump(*(W.primitives(name, BYTE, 1) for name in (0xAB, 2**64 - 1, 16)), W.root(16))
    assert collect.heap(data, "--root", "0XFFffFFffFFffFFff", "--root", 171).roots == [1, 0]
    assert "its last is 0x10" in collect.refuse(data, "--root", "0x11")


def test_an_array_may_exceed_the_read_window(collect):
    data = W.dump(W.primitives(1, INT, 200_000), W.array(2, 0, [1, 2] * 50_000), W.root(2))
    assert collect.heap(data).objects == [
        Object(INT, [], bytes(800_000)),
        Object(TAG_UNKNOWN_CLASS, [None, *[0, 1] * 50_000]),
    ]


def test_a_deep_hierarchy_is_neither_recursive_nor_quadratic(fast_collect):
    """Climbing it for each instance would take 10^10 steps or more."""
    depth = 200_000
    classes = [W.class_(name, (name - 1, 0, 0, 0)) for name in range(depth, 1, -1)]
    instances = [
        W.instance(depth + n, depth, [(REFERENCE, depth + n + 1)]) for n in range(1, depth)
    ]
    data = W.dump(*instances, *classes, W.class_(1, kinds=[REFERENCE]))
    assert fast_collect(data)["references"] == 3 * (depth - 1) - 1


HUGE = struct.pack(">I", 2**32 - 1)
FAULTS = {
    "byte 13: HPROF version '1.0.3'": W.file(version=b"1.0.3"),
    "byte 19: corrupt: ids must have 4 or 8 bytes, not 2": Writer(2).dump(),
    "byte 8: truncated: the file ends inside the HPROF header": b"JAVA PRO",
    "byte 31: truncated: the file ends before its heap dump": W.file(),
    "before the record that closes": W.file(record(0x1C, W.root(1))),
    "byte 40: truncated: the file ends inside a record": W.file(b"\1" + bytes(4) + HUGE),
    "byte 57: truncated: the file ends inside a heap dump segment": W.file(
        b"\x1c" + bytes(4) + HUGE + W.start(0x22, 1) + struct.pack(">I", 2**28)
    ),
    "byte 40: corrupt: a record needs 34359738368 more": W.dump(W.start(0x22, 1) + HUGE),
    "a record needs 17179869180 more": W.dump(W.start(0x23, 1) + HUGE + bytes([INT])),
    "a record needs 4294967295 more": W.dump(W.start(0x21, 1) + W.ids(2) + HUGE),
    "a record needs 8 more bytes, but its heap dump segment has 7": W.dump(W.root(1)[:-1]),
    "byte 49: corrupt: unknown heap dump sub-record 0x89": W.dump(W.root(1), W.root(1, 0x89)),
    "unknown basic type 3": W.dump(W.class_(1, kinds=[3])),
    "unknown basic type 12": W.dump(W.class_(1, statics=[(12, 0)])),
    "a primitive array of references": W.dump(W.primitives(1, REFERENCE, 1)),
    "an object has id 0": W.dump(W.primitives(0, INT, 1)),
    "byte 62: corrupt: object 0x1 is dumped twice": W.dump(*[W.primitives(1, INT, 1)] * 2),
    "is an instance of 0x2, which is no class": W.dump(W.instance(1, 2)),
    "is an instance of 0x1, which is no class": W.dump(W.instance(1, 1)),
    "has superclass 0x9, which is no class": W.dump(W.class_(1, (9, 0, 0, 0)), W.instance(2, 1)),
    "0x2 is its own superclass": W.dump(
        W.class_(1, (2, 0, 0, 0)), W.class_(2, (1, 0, 0, 0)), W.instance(3, 1)
    ),
    "0x2 has 1 bytes of fields, but its class has 4": W.dump(
        W.class_(1, kinds=[INT]), W.instance(2, 1, [(BYTE, 0)])
    ),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_faults_are_refused(collect, cause):
    message = collect.refuse(FAULTS[cause])
    assert message.startswith("input: byte ") and cause in message
