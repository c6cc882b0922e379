"""Where a batch of cases runs. Each target builds one program for all of them."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from nests import arguments_text

DRIVERS = Path(__file__).resolve().parent / "drivers"
WARNINGS = ["-Wall", "-Wextra", "-Werror"]
# The sanitizers cannot follow a fibre from stack to stack.
SANITIZERS = [
    "-fsanitize=address,bounds,alignment",
    "-fno-sanitize-recover",
    "--param=asan-stack=0",
]
LAUNCH = re.compile(r"(\w+)<<<(.*?)>>>(\(.*?\));", re.DOTALL)


@dataclass
class Way:
    """One of the ways in which a target runs its program, and the cases that it suits."""

    name: str
    command: list
    cases: list
    environment: dict = field(default_factory=dict)


def compile_in(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, f"in {folder}:\n{done.stdout}{done.stderr}"[:6000]


def table_text(cases, body_of):
    """The definition of CASES, in which a case's place is its number."""
    functions = [
        f"static int run_{case.number}(void **arrays, void *queue) {{\n"
        f"    (void)arrays, (void)queue;\n{body_of(case)}\n}}\n"
        for case in cases
    ]
    numbers = {case.number for case in cases}
    members = [f"run_{number}" if number in numbers else "0" for number in range(max(numbers) + 1)]
    return "".join(functions) + f"case_function *const CASES[] = {{{', '.join(members)}}};\n"


class Target:
    def __init__(self, folder):
        """`folder` keeps what all batches share."""
        self.folder = folder

    def driver(self, name, *compiler):
        path = self.folder / f"{Path(name).name}.o"
        if not path.exists():
            compile_in(self.folder, *(compiler or ["gcc", "-O1"]), "-c", DRIVERS / name, "-o", path)
        return path


class Serial(Target):
    """The source itself. ASan shows whether the arrays are as long as the report says."""

    def build(self, folder, cases):
        for case in cases:
            macros = {name: value for name, value in case.sizes.items() if name.isupper()}
            (folder / f"serial_{case.number}.c").write_text(
                "".join(f"#define {name} {value}\n" for name, value in macros.items())
                + f'#define main unused_main\n#include "{case.path}"\n'
                f"__attribute__((externally_visible)) int serial_{case.number}(void **arrays_) {{\n"
                f"    {case.report['function']}({arguments_text(case.report, 'arrays_[{}]')});\n"
                "    return 0;\n}\n"
            )
        # With -fwhole-program, the names of one source do not meet those of another.
        sources = [f"serial_{case.number}.c" for case in cases]
        compile_in(folder, "gcc", "-c", "-w", "-fwhole-program", "-fwrapv", *SANITIZERS, *sources)
        (folder / "serial.c").write_text(
            f'#include "{DRIVERS}/driver.h"\n'
            + "".join(f"int serial_{case.number}(void **arrays);\n" for case in cases)
            + table_text(cases, lambda case: f"    return serial_{case.number}(arrays);")
        )
        objects = [self.driver("main.c"), self.driver("serial.c")]
        objects += [source.replace(".c", ".o") for source in sources]
        compile_in(folder, "gcc", *SANITIZERS, "serial.c", *objects, "-lm", "-o", "serial")
        return [Way("serial", ["./serial"], cases)]


class OpenCL(Target):
    language, suffix = "opencl", "c"

    def __init__(self, folder, uses_gpu):
        super().__init__(folder)
        self.platforms = {}
        # PoCL then builds in a third of the time. The GPU's machine has cores to spare.
        self.pocl_flags = "" if uses_gpu else "-cl-opt-disable"
        command = ["gcc", DRIVERS / "platforms.c", "-lOpenCL", "-o", folder / "platforms"]
        if subprocess.run(command, capture_output=True).returncode == 0:
            lines = subprocess.check_output([folder / "platforms"], text=True).splitlines()
            self.platforms = dict(line.split(" ", 1) for line in lines)
        if not uses_gpu:
            self.platforms = {
                number: name for number, name in self.platforms.items() if "Portable" in name
            }

    @staticmethod
    def call_text(case):
        prefix, arguments = case.prefix, arguments_text(case.report, "arrays[{}]")
        return (
            f"    const opencl_queue *own = queue;\n    struct {prefix}_plan *plan = NULL;\n"
            f"    cl_int status = {prefix}_create(own->context, own->device, &plan);\n"
            f"    if (status) print_build_log(own, {prefix}_source,\n"
            f"                                sizeof {prefix}_source / sizeof(char *));\n"
            f"    if (!status) status = {prefix}_launch({arguments}, plan, own->commands);\n"
            f"    {prefix}_destroy(plan);\n    return status;"
        )

    def build(self, folder, cases, call_text=None):
        (folder / "opencl.c").write_text(
            "".join(f'#include "{case.prefix}.c"\n' for case in cases)
            + f'#include "{DRIVERS}/driver.h"\n#include "{DRIVERS}/opencl.h"\n'
            + table_text(cases, call_text or self.call_text)
        )
        objects = [self.driver("main.c"), self.driver("opencl.c")]
        compile_in(
            folder, "gcc", "-std=c11", *WARNINGS, "opencl.c", *objects, "-lOpenCL", "-o", "opencl"
        )
        environment = {
            "POCL_CACHE_DIR": str(self.folder / "pocl"),
            "POCL_EXTRA_BUILD_FLAGS": self.pocl_flags,
            "POCL_MAX_PTHREAD_COUNT": "1",
            "CUDA_CACHE_DISABLE": "1",
        }
        return [
            Way(name, ["./opencl"], cases, environment | {"PLATFORM": number})
            for number, name in self.platforms.items()
        ]


class Cuda(Target):
    language, suffix = "cuda", "cu"

    def __init__(self, folder, *options):
        super().__init__(folder)
        self.nvcc = ["nvcc", *options]

    @staticmethod
    def call_text(case):
        arguments = arguments_text(case.report, "untyped{{arrays[{}]}}")
        return f"    return {case.prefix}_launch({arguments}, (cudaStream_t)queue);"

    def table_text(self, cases, call_text):
        return (
            f'#include "{DRIVERS}/driver.h"\n'
            "struct untyped {\n    void *start;\n"
            "    template <typename element> operator element *() { return (element *)start; }\n"
            "};\n" + table_text(cases, call_text or self.call_text)
        )

    def build(self, folder, cases, call_text=None):
        includes = "".join(f'#include "{case.prefix}.cu"\n' for case in cases)
        (folder / "cuda.cu").write_text(includes + self.table_text(cases, call_text))
        objects = [self.driver("main.c"), self.driver("cuda.cu", *self.nvcc)]
        compile_in(folder, *self.nvcc, "-lineinfo", "cuda.cu", *objects, "-o", "cuda")
        ways = [Way("CUDA", ["./cuda"], cases)]
        for tool in os.environ.get("TOOLS", "memcheck racecheck synccheck initcheck").split():
            suited = [case for case in cases if self.suits(tool, case)]
            command = ["compute-sanitizer", "--tool", tool, "--error-exitcode", "1", "./cuda"]
            if suited and shutil.which("compute-sanitizer"):
                ways.append(Way(tool, command, suited))
        return ways

    @staticmethod
    def suits(tool, case):
        """A kernel may load the parts of a workspace that nothing has written, and ignore them."""
        if tool == "initcheck":
            return "cudaMallocAsync" not in case.code
        return tool == "memcheck" or "__shared__" in case.code or "_sync(" in case.code


class EmulatedCuda(Cuda):
    def build(self, folder, cases, call_text=None):
        code = "".join(f'#line 1 "{case.prefix}.cu"\n{case.code}' for case in cases)
        (folder / "emulated.cpp").write_text(
            LAUNCH.sub(r"emulate_launch(\2, [&] { \1\3; });", code)
            + self.table_text(cases, call_text)
        )
        compiler = ["g++", f"-I{DRIVERS}/emulated", "-fcf-protection=none", "-fwrapv", "-w"]
        objects = [
            self.driver("main.c"),
            self.driver("cuda.cu", *compiler, "-xc++"),
            self.driver("emulated/threads.cu", *compiler, "-O2", "-xc++"),
        ]
        compile_in(folder, *compiler, *SANITIZERS, "emulated.cpp", *objects, "-o", "emulated")
        return [Way("emulated CUDA", ["./emulated"], cases)]
