"""The parts of a random function, and their text in C."""

from dataclasses import dataclass, field
from math import prod

HEAD = """#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
static const short TABLE[5] = {3, -1, 4, 1};"""


@dataclass
class Affine:
    constant: int = 0
    terms: dict = field(default_factory=dict)

    def __str__(self):
        texts = [f"{factor} * {name}".removeprefix("1 * ") for name, factor in self.terms.items()]
        texts += [str(self.constant)] if self.constant or not texts else []
        return " + ".join(texts).replace("+ -", "- ").replace("- 1 * ", "- ")

    def plus(self, constant):
        return Affine(self.constant + constant, self.terms)

    def at(self, values):
        return self.constant + sum(factor * values[name] for name, factor in self.terms.items())

    def range(self, ranges):
        ends = [[factor * end for end in ranges[name]] for name, factor in self.terms.items()]
        return self.constant + sum(map(min, ends)), self.constant + sum(map(max, ends))


@dataclass(eq=False)
class Array:
    """It grows to cover the subscripts that are made up for it, and is shifted to start at 0."""

    name: str
    type: str
    rank: int
    style: str
    spans: list = field(default_factory=list)
    slack: list = field(default_factory=list)
    is_updated: bool = False

    def cover(self, ranges):
        pairs = zip(self.spans or [(0, 0)] * self.rank, ranges, strict=True)
        self.spans = [(min(old[0], new[0]), max(old[1], new[1])) for old, new in pairs]

    def extents(self):
        pairs = zip(self.spans, self.slack, strict=True)
        return [high - low + 1 + slack for (low, high), slack in pairs]

    def __str__(self):
        extents = "".join(f"[{extent}]" for extent in self.extents())
        if self.style == "flat":
            return f"{self.type} *{self.name}"
        element = f"struct of_{self.name}" if self.style == "struct" else self.type
        return f"{element} {self.name}{extents}"


@dataclass
class Ref:
    array: Array
    subscripts: list = field(default_factory=list)
    member: str = ""

    def __iter__(self):
        return iter(self.subscripts)

    def names(self):
        return {name for subscript in self for name in subscript.terms}

    def counters(self):
        return self.names() - set("nmt")

    def element(self, values):
        member = self.member if self.array.style == "struct" else ""
        return self.array.name, member, *(subscript.at(values) for subscript in self)

    def __str__(self):
        array = self.array
        shifted = [own.plus(-low) for own, (low, _) in zip(self, array.spans, strict=True)]
        if array.style == "flat":
            rows = [prod(array.extents()[place + 1 :]) for place in range(array.rank)]
            terms = [f"({own}) * {row}" for own, row in zip(shifted, rows, strict=True)]
            return f"{array.name}[{' + '.join(terms)}]"
        member = f".{self.member}" if array.style == "struct" else ""
        return array.name + "".join(f"[{own}]" for own in shifted) + member


@dataclass
class Statement:
    """`text` has braces for the target, and then for each read."""

    text: str
    target: Ref
    reads: list
    updates: bool = False
    declares: bool = False


@dataclass
class Branch:
    text: str
    reads: list
    is_affine: bool
    body: list
    otherwise: list = field(default_factory=list)


@dataclass
class Loop:
    """Between the greatest of `lows` and the least of `highs`, both included."""

    counter: str
    lows: list
    highs: list
    step: int
    body: list = field(default_factory=list)
    line: int = 0

    def values(self, outer):
        low, high = (
            max(own.at(outer) for own in self.lows),
            min(own.at(outer) for own in self.highs),
        )
        return range(low, high + 1, self.step) if self.step > 0 else range(high, low - 1, self.step)

    def head(self, declares, random):
        name, sign = self.counter, 1 if self.step > 0 else -1
        starts, ends = (self.lows, self.highs)[::sign]
        first = "MAX({}, {})".format(*starts) if len(starts) > 1 else starts[0]
        is_strict = random.random() < 0.7
        ends = [end.plus(sign * is_strict) for end in ends]
        order = "<>"[sign < 0] + "=" * (not is_strict)
        test = " && ".join(f"{name} {order} {end}" for end in ends)
        if len(ends) > 1 and random.random() < 0.5:
            test = f"{name} {order} {('MIN', 'MAX')[sign < 0]}({ends[0]}, {ends[1]})"
        way = "+-"[sign < 0]
        steps = [f"{name} {way}= {abs(self.step)}", f"{name} = {name} {way} {abs(self.step)}"]
        steps += [f"{name}{way}{way}", f"{way}{way}{name}"] * 2 * (abs(self.step) == 1)
        return f"for ({'int ' * declares}{name} = {first}; {test}; {random.choice(steps)}) {{"


def function_text(body, arrays, declares_counters, random):
    """Also gives each loop its line."""

    def write(nodes, indent):
        for node in nodes:
            if isinstance(node, Statement):
                lines.append(indent + node.text.format(node.target, *node.reads))
                continue
            if isinstance(node, Loop):
                lines.append(indent + node.head(declares_counters, random))
                node.line = len(lines)
            else:
                lines.append(f"{indent}if ({node.text.format(*node.reads)}) {{")
            write(node.body, indent + "    ")
            if isinstance(node, Branch) and node.otherwise:
                lines.append(indent + "} else {")
                write(node.otherwise, indent + "    ")
            lines.append(indent + "}")

    lines = HEAD.splitlines()
    for array in arrays:
        if array.style == "struct":
            spare = random.choice(["", "", "char spare;", "unsigned spare;"])
            lines.append(f"struct of_{array.name} {{ {array.type} x, y; {spare} unsigned z; }};")
    parameters = ["int n", "int m", "unsigned factor", "const int lookup[5]", *map(str, arrays)]
    lines.append(f"void f({', '.join(parameters)}) {{")
    lines += [] if declares_counters else ["    int t, i, j, k, l;"]
    write(body, "    ")
    return "\n".join([*lines, "}", ""])
