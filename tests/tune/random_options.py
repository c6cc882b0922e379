"""Random flags for a function, made from what a report on it names."""

import json

BLOCKS = [[1], [5], [32], [64], [4, 4], [8, 2], [16, 4], [32, 2], [3, 8], [2, 64], [4, 2, 2]]
LAYOUTS = ["transposed", "padded", "shifted1", "shifted3", "transposed+padded", "padded+shifted2"]


def kernel_options(random, kernel, loops):
    """A loop that is no axis of the kernel may be one for lanes."""
    axes = [name.removesuffix("_turn") for name in kernel["map"]]
    names = random.sample(axes, len(axes))
    inner = sorted(set(loops) - {*axes, *kernel["host_loops"]})
    if inner and random.random() < 0.35:
        names.insert(random.choice([0, 0, 1, 2]), random.choice(inner))
    block = random.choice([block for block in BLOCKS if len(block) <= max(1, len(names))])
    values = {
        "map": ",".join(names[:3]),
        "block": ",".join(map(str, block)) if names else "",
        "points": random.choice([1, 2, 3, 4, 4, 8]) if names else "",
        "rows": random.choice([1, 2, 3, 4]) if len(names) > 1 else "",
        "turns": random.choice([1, 1, 2, 3, 4, 8]),
        "vector": random.choice([1, 2, 4, 4]),
        "tile": random.choice([0, 1, 3, 8, 16, 32]),
        "tile-pad": random.choice([0, 1, 4]),
    }
    options = [(flag, value) for flag, value in values.items() if random.random() < 0.8]
    for entry in kernel["spaces"]:
        if entry["space"] == "read-only" and random.random() < 0.7:
            space = random.choice(["shared"] * 4 + ["constant", "global"])
            options.append(("space", f"{entry['array']}={space}"))
    return [f"--{flag}={kernel['number']}:{value}" for flag, value in options if value != ""]


def random_options(random, report):
    loops = [loop["name"] for loop in report["loops"]]
    options = [own for kernel in report["kernels"] for own in kernel_options(random, kernel, loops)]
    structs = [own["name"] for own in report["parameters"] if len(own.get("columns", "")) > 1]
    for array in report["arrays"]:
        parts = ["soa"] * (array["name"] in structs and random.random() < 0.4)
        if array["shape_known"] and random.random() < 0.2:
            parts.append(random.choice(LAYOUTS if len(array["shape"]) > 1 else LAYOUTS[2:4]))
        options += [f"--layout={array['name']}={'+'.join(parts)}"] * bool(parts)
    return options


def with_random_options(tune, case, random):
    """The case as it is if it is refused; or else with flags that can be followed."""
    done = tune.run(case, "--preset=conventional", "--json")
    if done.returncode != 0 or random.random() < 0.15:
        return case
    options = random_options(random, json.loads(done.stdout))
    while options and (done := tune.run(case, *options)).returncode == 2:
        blamed = [own for own in options if own.replace("=", " ", 1) + ":" in done.stderr]
        options.remove(random.choice(blamed or options))
    return case.forced(" ".join(options))
