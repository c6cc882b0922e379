"""Flags, and files as users save and name them."""

import os
import re

import pytest
from tuner import Case

SOURCE = """\
#define TWICE(x) \\
    (2 * (x))
// Größe: n × n
void f(int n, float a[n][n], const float b[n][n]) {
    for (int i = 0; i < n; i++)
        for (int j = 1; j < n; j++)
            a[i][j] = a[i][j - 1] + TWICE(b[i][j]);
}
"""
CASE = Case("rows", SOURCE, {"n": 50})
BAD_FLAGS = {
    "--fast": "--fast",
    "other.c": "tune takes one C file",
    "--emit hip": "--emit takes cuda or opencl, not 'hip'",
    "--runs 0": "--runs takes at least 1",
    "--card h9000": "h9000",
    "--name 2d": "--name takes an identifier",
    "--name a*/b": "--name takes an identifier",
    "--function g": "no function 'g' is defined here; there is f",
    "-D n=2.5": "line 4: -D n=2.5: a parameter's value must be a whole number that fits its type",
    "-D n=3000000000": "a parameter's value must be a whole number that fits its type",
    "-D n=0": "line 4: 'a' has no elements with these sizes",
    "--block 64,32": "with at most 1024 threads",
    "--turns 17": "--turns takes [KERNEL:] and a number from 1 to 16, not '17'",
    "--vector 3": "1, 2 or 4, not '3'",
    "--layout a=diagonal": "not 'a=diagonal'",
    "--map j": "cannot follow --map j: loop 'j' carries a dependence on 'a'",
    "--block 2:32": "cannot follow --block 2:32: there is no such kernel",
    "--space a=constant": "cannot follow --space a=constant: the kernel writes it",
    "--space c=shared": "cannot follow --space c=shared: there is no such array",
    "--layout b=soa": "cannot follow --layout b=soa: its elements are no structs",
}
SAVED = {
    "a byte order mark and CRLF": SOURCE.replace("\n", "\r\n").encode("utf-8-sig"),
    "Latin-1": SOURCE.encode("latin-1"),
    "tabs and no last newline": SOURCE.replace("    ", "\t").rstrip().encode(),
}


def emitted(tune, case, *options, file="nest.c"):
    """The report but for the file's name, and the code."""
    done = tune.run(case, "--preset=naive", "--emit=opencl", "-oout.c", *options, file=file)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout, (tune.folder / "out.c").read_text()


@pytest.mark.parametrize("flags", BAD_FLAGS)
def test_a_bad_flag_is_named(tune, flags):
    assert BAD_FLAGS[flags] in tune.refuse(CASE, *flags.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nest.c", "tune needs --function NAME"),
        ("nest.c --function f --emit cuda", "--emit and -o go together"),
        ("absent.c --function f", "absent.c"),
        ("nest.c --function f -Dn=9 --emit cuda -o absent/out.cu", "absent/out.cu"),
        ("nest.c --function f -Dn=9 --emit opencl -o ./nest.c", "the C file"),
    ],
)
def test_a_bad_command_changes_no_file(tune, arguments, message):
    path = CASE.save(tune.folder / "nest.c")
    done = tune.command(*arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert (list(tune.folder.iterdir()), path.read_text()) == ([path], SOURCE)


def test_the_help_has_each_flag_that_forces_a_choice(tune):
    done = tune.command("--help")
    forcing = set(re.findall(r"--([a-z-]+)", done.stdout.split("\n\n")[2]))
    wanted = "map block points rows turns space tile tile-pad vector layout preset"
    assert (done.returncode, forcing) == (0, set(wanted.split()))


@pytest.mark.parametrize("way", SAVED)
def test_how_a_file_is_saved_changes_nothing(tune, way):
    assert emitted(tune, Case(way, SAVED[way], CASE.sizes)) == emitted(tune, CASE)


def test_utf16_is_refused_by_name(tune):
    assert "UTF-16" in tune.refuse(Case("", SOURCE.encode("utf-16"), CASE.sizes))


def test_a_files_name_never_reaches_the_code(tune):
    name = os.fsdecode(b'a b*"\\\n#error \x1b[2J\xff.txt')
    assert emitted(tune, CASE, file=name) == emitted(tune, CASE)
    assert "\\xff" in tune.run(CASE, "--json", file=name).stdout
    assert "\x1b" not in tune.run(CASE, "-Dn=0", file=name).stderr


def test_a_size_may_come_from_a_header_a_macro_or_a_parameter(tune):
    (tune.folder / "include").mkdir()
    (tune.folder / "include/sizes.h").write_text("enum { DEPTH = 3 };")
    source = """
        #include "sizes.h"
        void f(int n, float a[DEPTH][N][WIDTH]) {
            for (int i = 0; i < n; i++) a[0][i][0] = 0;
        }"""
    report = tune(Case("", source, {"N": 40, "WIDTH": "(1<<3)"}), "-Iinclude")
    assert (report["sizes"], report["arrays"][0]["shape"]) == ({"n": 40}, [3, 40, 8])
