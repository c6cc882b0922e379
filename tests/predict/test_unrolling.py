"""Random counted loops, against running four, two and then single iterations for each lane."""

import operator
import os
import random

from ptx import USUAL, counts, kernel


def counters_of(start, step, test, bound):
    """The counter at the start of each iteration."""
    found = [start]
    while getattr(operator, test)(found[-1] + step, bound):
        found.append(found[-1] + step)
    return found


def requests_of(lanes):
    """For each request, the counters of the lanes that take part."""
    requests = {}
    for counters in lanes:
        fours, twos = len(counters) // 4 * 4, len(counters) // 2 * 2
        for trip, counter in enumerate(counters):
            copy = (4, trip) if trip < fours else (2, trip - fours) if trip < twos else (1, 0)
            requests.setdefault(copy, []).append(counter)
    return list(requests.values())


def test_each_lane_runs_the_copies_that_its_trip_count_picks(predict):
    pick = random.Random(int(os.environ.get("LANEWISE_SEED", "1")))
    for _ in range(25):
        step = pick.choice([1, 3, 8, -1, -5])
        test = pick.choice(["lt", "le", "ne"] if step > 0 else ["gt", "ge", "ne"])
        kind, start = pick.choice([("s32", -7), ("s32", 0), ("u32", 400)])
        spread, slack = pick.randint(1, 30), 0 if test == "ne" else pick.randint(0, 9)
        source = kernel(f"""rem.u32 %r3, %t, {spread};
            mad.lo.s32 %r3, %r3, {step}, {start + step + slack};
            mov.u32 %r4, {start};
            L: mad.wide.s32 %d0, %r4, 4, %a; ld.volatile.global.u32 %r2, [%d0];
            add.s32 %r4, %r4, {step}; setp.{test}.{kind} %p0, %r4, %r3; @%p0 bra L;""")
        bounds = [lane % spread * step + start + step + slack for lane in range(32)]
        requests = requests_of(counters_of(start, step, test, bound) for bound in bounds)
        sectors = sum(len({counter // 8 for counter in request}) for request in requests)
        assert counts(predict(source, args=USUAL))[:2] == [len(requests), sectors], source
