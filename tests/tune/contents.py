"""Random contents for an array of a report, and how two results in it differ."""

import numpy as np

# Of an array's largest value. Sums of a few thousand terms are reordered, and products fused.
TOLERANCES = {"f32": 3e-5, "f64": 1e-11}


def column_of(raw, array, column):
    kind = np.dtype(f"{column['type'][0]}{int(column['type'][1:]) // 8}")
    stride = array["element_bytes"]
    return np.ndarray(len(raw) // stride, kind, raw, column["offset"], (stride,))


def random_bytes(array, random):
    """No real is near 0, so that an update always shows, and no signed sum overflows."""
    count = max(1, array["elements"])
    raw = bytearray(random.bytes(count * array["element_bytes"]))
    for column in array["columns"]:
        values = column_of(raw, array, column)
        if column["type"] in TOLERANCES:
            values[:] = random.uniform(0.25, 1, count) * random.choice([-1, 1], count)
        elif column["type"] in ("i32", "i64"):
            values[:] = random.integers(-99, 100, count)
    return bytes(raw)


def difference(array, before, wanted, found):
    """None if the reals that the function changes are close, and all other bytes are equal."""
    excused = bytearray(found)
    for column in array["columns"]:
        if column["type"] in TOLERANCES:
            old, true, own = (column_of(raw, array, column) for raw in (before, wanted, excused))
            if not np.isfinite(true).all():
                return f"the reference leaves {array['name']} infinite, so the case shows nothing"
            is_close = np.abs(own - true) <= TOLERANCES[column["type"]] * np.abs(true).max()
            np.copyto(own, true, where=is_close & (old != true))
    wrong = np.flatnonzero(np.frombuffer(excused, np.uint8) != np.frombuffer(wanted, np.uint8))
    if len(wrong) == 0:
        return None
    element, offset = divmod(int(wrong[0]), array["element_bytes"])
    values = [
        [column_of(raw, array, column)[element].item() for column in array["columns"]]
        for raw in (before, wanted, found)
    ]
    return (
        f"{len(wrong)} bytes of {array['name']} differ, from byte {offset} of element {element}, "
        "which was {}, should be {} and is {}".format(*values)
    )
