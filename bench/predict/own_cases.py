"""Launches of the project's own kernels."""

import numpy as np
from launch import REPOSITORY, Array, Case, Data, Source, blocks, ptr, shuffled, source

REGIONS = 4096
REGION_GRANULES = 1024
BITMAP_WORDS = REGIONS * REGION_GRANULES // 32
FRONTIER = 1 << 15
MARK, SWEEP = 2, 3


def arrays(length: int, element_bytes: int) -> list[object]:
    """An lw_arrays, of one array."""
    size = length * element_bytes
    pointers = [{"ptr": ptr(size, 1)}] * 2
    return [*pointers, {"u64": [1, size, size, element_bytes]}, {"u32": [length, 256, 256]}]


def bit_map(columns: list[int]) -> list[int]:
    """A flip, and a column for each of 8 bits of the thread, 4 of the step and 21 of the tile."""
    return [0, *columns] + [0] * (33 - len(columns))


def transposing_route() -> list[object]:
    """An lw_bit_route for a matrix of 4096 x 4096, in tiles of 64 x 64."""
    low = [1 << bit for bit in range(6)]
    within = low + [bit << 12 for bit in low]
    across, down = [bit << 6 for bit in low], [bit << 18 for bit in low]
    swizzled = [bit << 6 | bit % 32 for bit in low]
    maps = (within + across + down, low + swizzled, swizzled + low, within + down + across)
    return [{"u32": [16, 4096, *(word for columns in maps for word in bit_map(columns))]}]


def collector(arena: object, uses: object, marks: object, queue: object) -> list[object]:
    """An lw_collector. What neither phase touches is null."""
    bitmap, small = ptr(BITMAP_WORDS), ptr(4096)
    heap = [arena, 0, bitmap, small, uses, 0, ptr(32 * REGIONS), 0]
    work = [small, marks, bitmap, small, queue, small]
    return [
        *({"ptr": value} for value in heap),
        {"u32": [REGIONS, 1]},
        *({"ptr": value} for value in work),
        {"u32": [8 * FRONTIER, 16, 0, 0, 0, 0]},
    ]


def phase(kind: int, frontier: int = 0) -> list[object]:
    return [{"u32": [kind, 0, 1, frontier, frontier] + [0] * 7}]


def reference(granules: Array) -> Array:
    return np.array((granules + 1) * 2, np.uint32)


def pairs(rng: np.random.RandomState) -> Array:
    """An arena whose every granule is an object of two slots."""
    arena = np.zeros((REGIONS * REGION_GRANULES, 4), np.uint32)
    arena[:, 1] = 2 << 13
    arena[:, 2:] = reference(rng.randint(0, len(arena), (len(arena), 2)))
    return arena


def cases() -> list[Case]:
    gather = Source(REPOSITORY / "kernels/permute_gather.cu").case
    bits = Source(REPOSITORY / "kernels/permute_bits.cu").case
    heap = source("heap_phases.cu").case
    n, rows = 1 << 20, 1 << 17
    uses = Data(
        "uses", lambda rng: rng.randint(1, 9, REGIONS, np.uint32) * (rng.rand(REGIONS) < 0.8)
    )
    marks = Data("marks", lambda rng: rng.randint(0, 1 << 32, BITMAP_WORDS, np.uint32))
    queue = Data("queue", lambda rng: reference(rng.randint(0, REGIONS << 10, 8 * FRONTIER)))
    marking = collector(Data("pairs", pairs), 0, ptr(BITMAP_WORDS), queue)
    return [
        gather(
            "own_gather",
            "gather_kernel<unsigned,ONE_UNIT,4>",
            n // 1024,
            256,
            shuffled(n),
            arrays(n, 4),
        ),
        gather(
            "own_gather_rows",
            "gather_kernel<uint4,POWER_OF_TWO,2>",
            blocks(rows * 64, 512),
            256,
            shuffled(rows),
            arrays(rows, 1024),
        ),
        bits(
            "own_bits",
            "bits_kernel<unsigned,true>",
            4096,
            256,
            transposing_route(),
            arrays(1 << 24, 4),
        ),
        heap("own_sweep", "sweep", 4, 1024, collector(0, uses, marks, 0), phase(SWEEP)),
        heap("own_mark", "mark", 32, 1024, marking, phase(MARK, FRONTIER)),
    ]
