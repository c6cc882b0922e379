"""Which loops of a plain random function carry a dependence, by listing every access."""

from syntax import Loop, Statement


def holds(condition, values):
    return eval(condition.replace("&&", "and").replace("||", "or"), {}, values)


def touched(body, values, carried):
    """The elements that the body reads and writes, but for the scalars that it declares."""
    reads, writes = set(), set()
    for node in body:
        if isinstance(node, Statement):
            reads |= {ref.element(values) for ref in node.reads}
            writes.add(node.target.element(values))
            continue
        if isinstance(node, Loop):
            own_reads, own_writes = touched_by_loop(node, values, carried)
        else:
            taken = node.body if holds(node.text, values) else node.otherwise
            own_reads, own_writes = touched(taken, values, carried)
        reads |= own_reads
        writes |= own_writes
    own = {node.target.element(values) for node in body if getattr(node, "declares", False)}
    return reads - own, writes - own


def touched_by_loop(loop, outer, carried):
    reads, writes = set(), set()
    for value in loop.values(outer):
        new_reads, new_writes = touched(loop.body, outer | {loop.counter: value}, carried)
        conflicts = new_writes & (reads | writes) | new_reads & writes
        carried.setdefault((loop.counter, loop.line), set()).update(name for name, *_ in conflicts)
        reads |= new_reads
        writes |= new_writes
    return reads, writes


def carried_by_loops(generator):
    """For the counter and the line of each loop that runs: the arrays that order its turns."""
    carried = {}
    touched(generator.body, generator.sizes, carried)
    return carried
