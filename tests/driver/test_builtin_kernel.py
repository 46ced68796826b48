"""The PTX of verify's built-in kernel. A fault in it would make every machine look sick."""

import re
from pathlib import Path

from scripted_driver import scripted
from support import TOOL, Case, program, run

MODULE = ".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry work()\n{\nret;\n}\n"


class _BuiltinCase(Case):
    def setUp(self):
        super().setUp()
        self.path = self.folder / "builtin.ptx"
        self.tool("verify", self.write("a.ptx", MODULE), env=scripted("T4:7.5", KEEP=self.path))

    def assemble_for_every_target(self, nvcc):
        self.need_posix("programs")
        targets = self.report("probe", "--nvcc", nvcc)["targets"]
        self.assertGreater(len(targets), 10)
        for target in targets:
            flags = [f"-arch=sm_{target}", "-o", self.folder / "k.cubin"]
            run(nvcc.with_name("ptxas"), *flags, self.path)


def execute(lines, thread, memory, parameters):
    """One thread, which yields at a barrier. Memory maps an address to a word."""
    registers = {"%tid.x": thread}

    def value(text):
        return sum(registers[p] if p[0] == "%" else int(p) for p in text.strip("[]").split("+"))

    operations = {
        "cvta.to.global.u64": lambda a: a,
        "mov.u32": lambda a: a,
        "add.u32": lambda a, b: (a + b) % 2**32,
        "and.b32": lambda a, b: a & b,
        "mad.lo.u32": lambda a, b, c: (a * b + c) % 2**32,
        "mad.wide.u32": lambda a, b, c: a * b + c,
        "ld.global.u32": lambda address: memory[address],
    }
    for name, operands in lines:
        first, *rest = operands.split(", ")
        if name == "bar.sync":
            yield
        elif name == "st.global.u32":
            memory[value(first)] = value(rest[0])
        elif name.startswith("ld.param"):
            registers[first] = parameters[rest[0]]
        else:
            registers[first] = operations[name](*map(value, rest))


class Builtin(_BuiltinCase):
    def test_ptxas_takes_it_for_every_target(self):
        self.assemble_for_every_target(Path(program("nvcc")).resolve())

    def test_the_tool_does_not_pass_for_a_gpu_library(self):
        self.assertIn("no device code", self.report("inspect", TOOL, code=2)["error"])

    def test_it_computes_what_the_test_kernel_does(self):
        lines = re.findall(r"(?m)^([a-z]\S+) (.*);", self.path.read_text())
        before = [i * 104729 + 5 for i in range(64)]
        memory = {1000 + 4 * i: word for i, word in enumerate([0, 0, *before])}
        threads = [execute(lines, i, memory, {"[words]": 1000, "[seed]": 7}) for i in range(64)]
        for thread in threads * 2:
            next(thread, None)
        after = [(before[i] * 2654435761 + before[(i + 1) % 64] + 7) % 2**32 for i in range(64)]
        self.assertEqual(list(memory.values()), [30, 0, *after])
