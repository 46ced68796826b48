"""Block limits and bad-ptx on torch, vLLM and onnxruntime (1.6 GB of wheels)."""

import ctypes
import functools
import math
import random
import re
import tempfile
from pathlib import Path

from inspection import InspectCase, messages
from support import program, provided, rules, run
from wheels import KERNEL_LIBRARIES, kernel_library

CUBINS_OF_A_LIBRARY, LARGEST = 120, 2 << 20
# NVIDIA's own calculator says whether a block of a size can be launched.
CALCULATOR = """
#include <cuda_occupancy.h>
extern "C" int launches(int major, int minor, int registers, int threads) {
    cudaOccDeviceProp device;
    cudaOccFuncAttributes kernel;
    cudaOccDeviceState state;
    cudaOccResult result;
    device.computeMajor = major, device.computeMinor = minor;
    device.maxThreadsPerBlock = kernel.maxThreadsPerBlock = 1024;
    device.maxThreadsPerMultiprocessor = 1024, device.warpSize = 32, device.numSms = 1;
    device.regsPerBlock = device.regsPerMultiprocessor = 65536;
    device.sharedMemPerBlock = device.sharedMemPerBlockOptin = 32768;
    device.sharedMemPerMultiprocessor = 65536;
    kernel.numRegs = registers;
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, 0))
        return -1;
    return result.blockLimitRegs > 0;
}
"""


class RealLibraries(InspectCase):
    def libraries(self):
        self.need_full_build()
        paths = {name: kernel_library(name) for name in KERNEL_LIBRARIES}
        if not all(paths.values()):
            self.skipTest("cannot download the wheels")
        return paths

    def calculator(self):
        """A function from a target and a thread's registers to the largest block."""
        source = self.write("calculator.cpp", CALCULATOR)
        run(program("nvcc"), "-shared", "-Xcompiler=-fPIC", source, "-o", self.folder / "calc.so")
        launches = ctypes.CDLL(str(self.folder / "calc.so")).launches

        @functools.cache
        def largest(number, registers):
            sizes = range(1024, 0, -1)
            return next(n for n in sizes if launches(*divmod(number, 10), registers, n) == 1)

        return largest

    def by_cuobjdump(self, cuobjdump, cubin, number, largest):
        """Each kernel's registers, and its largest block."""
        usage = run(cuobjdump, "-res-usage", cubin).stdout
        bounds = {}
        for section in run(cuobjdump, "-elf", cubin).stdout.split("\n.nv.info.")[1:]:
            found = re.search(
                r"EIATTR_(?:MAX_THREADS|REQNTID)\n.*\n\s*Value:(.*)", section.split("\n.")[0]
            )
            if found:
                bounds[section.split()[0]] = math.prod(int(n, 16) for n in found[1].split())
        return {
            name: (int(count), min(largest(number, int(count)), bounds.get(name, 1024)))
            for name, count in re.findall(r"Function (\S+):\n\s+REG:(\d+)", usage)
        }

    def test_registers_and_block_limits_equal_cuobjdump(self):
        cuobjdump = provided("conda", "cuda-cuobjdump=12.9", "cuda-nvdisasm=12.9") / "bin/cuobjdump"
        largest, chance, compared = self.calculator(), random.Random(21), []
        for library in self.libraries().values():
            with tempfile.TemporaryDirectory(dir=self.folder) as folder:
                run(cuobjdump, "-xelf", "all", library, cwd=folder)
                cubins = [c for c in sorted(Path(folder).iterdir()) if c.stat().st_size < LARGEST]
                for cubin in chance.sample(cubins, CUBINS_OF_A_LIBRARY):
                    number = int(re.search(r"sm_(\d+)\w?\.cubin", cubin.name)[1])
                    theirs = self.by_cuobjdump(cuobjdump, cubin, number, largest)
                    if not theirs:
                        continue
                    report = self.inspect(str(cubin), "--kernel=*", f"--gpus={number}", code=None)
                    rows = {k["symbol"]: k["gpus"][0] for k in report["files"][0]["kernels"]}
                    ours = {
                        name: (row["registers"], row["max_threads"]) for name, row in rows.items()
                    }
                    self.assertEqual(ours, theirs, cubin.name)
                    compared += ours.values()
        smaller = sum(threads < 1024 for _, threads in compared)
        print(f"{len(compared)} kernels, {smaller} of them below 1,024 threads")
        self.assertGreaterEqual(len(compared), 2000)
        self.assertGreater(smaller, 200)

    def test_their_ptx_compiles_and_torch_has_its_two_known_small_blocks(self):
        for name, library in self.libraries().items():
            report = self.inspect(str(library), "--kernels", "--details", code=None)
            self.assertNotIn("bad-ptx", rules(report), name)
            if name == "torch":
                for kernel in ("avg_pool2d_backward", "ctc_loss_backward"):
                    self.assertIn(kernel, messages(report, "smaller-block"))
