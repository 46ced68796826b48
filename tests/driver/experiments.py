"""What the tool predicts of a fatbin, beside what a driver does with it.

Each experiment yields (what, predicted, observed) for the GPU self.device, of capability self.cc.
"""

import itertools
import re
import struct
import sys

from support import ROOT, Case, program, rules, run, statuses

TEST_KERNEL = ROOT / "cmake/test_kernel.cu"
GUARDED = r"""
#include <cstdio>
#define KERNEL(name, other_way) \
    extern "C" __global__ void name(unsigned *words, unsigned) { other_way }
#if __CUDA_ARCH__ >= NEEDED * 10
#define GUARD(other_way) words[0] = 1;
#else
#define GUARD(other_way) other_way
#endif
KERNEL(always, words[0] = 1;)
KERNEL(or_nothing, GUARD())
KERNEL(or_prints, GUARD(if (!threadIdx.x) printf("compiled out\n");))
KERNEL(or_traps, GUARD(__trap();))
"""
# Any block is safe for these. The last has too many registers for 1,024 threads.
LIMITED = r"""
extern "C" __global__ void light(unsigned *words, unsigned) { words[0] = 1; }
extern "C" __global__ __launch_bounds__(192) void bounded(unsigned *out, unsigned) { *out = 1; }
extern "C" __global__ void heavy(volatile unsigned *words, unsigned seed) {
    unsigned values[120];
#pragma unroll
    for (int i = 0; i < 120; i++)
        values[i] = words[2 + i % 64] + seed;
#pragma unroll
    for (int i = 0; i < 120; i++)
        words[2 + i % 64] = values[119 - i];
}
"""
ONLY_IN_ONE = r"""
extern "C" __global__ void always(unsigned *words, unsigned) { words[0] = 1; }
#if __CUDA_ARCH__ == WANTED * 10
extern "C" __global__ void sometimes(unsigned *words, unsigned) { words[0] = 1; }
#endif
"""
# No image for this GPU, an invalid image, invalid PTX, and an invalid source.
REFUSALS = {"error 209", "error 200", "error 218", "error 300"}


class Untried(str):
    """In place of what was observed: why the row could not be tried."""


OLD_DRIVER = Untried("the driver is older than the toolkit, and cannot compile its PTX")


def summary(title, rows):
    """A heading, and a line for each row that was not tried or not as predicted."""
    wrong = [f"  {w}: predicted {p}, observed {o}" for w, p, o in rows if not untried(o) and p != o]
    left = [f"  {what}: not tried: {seen}" for what, _, seen in rows if untried(seen)]
    right = len(rows) - len(wrong) - len(left)
    heading = f"{title}: {right} as predicted, {len(wrong)} wrong, {len(left)} not tried"
    return [heading, *wrong, *left] if rows else [heading, "  there was nothing to try"]


def untried(observed):
    return isinstance(observed, Untried)


def gencode(image):
    return f"-gencode=arch=compute_{image.split('_')[1]},code={image}"


class ExperimentCase(Case):
    env = {}

    def fatbin(self, source, images, *flags):
        """Raw, so that the minimal build reads it. None if nvcc takes no such pair of targets."""
        path = self.folder / "k.fatbin"
        flags = ["-fatbin", "--no-compress", *map(gencode, images), *flags]
        code = None if len(images) > 1 else 0
        failed = run(program("nvcc"), *flags, source, "-o", path, code=code).returncode
        return None if failed else path

    def launch(self, path, kernel="archpolicy_test_kernel_v1", threads=64, **env):
        env = {**self.env, "CUDA_MODULE_LOADING": "EAGER", "CUDA_CACHE_DISABLE": 1, **env}
        script = ROOT / "tests/driver/launch.py"
        output = run(sys.executable, script, self.device, path, kernel, threads, env=env).stdout
        result = re.search(r"(?m)^(error|words) .*", output).group()
        return OLD_DRIVER if result == "error 222" else result

    def predicted(self, path, *options):
        arguments = ["inspect", path, "--gpus", self.cc, *options]
        return self.report(*arguments, code=None, minimal=True)["files"][0]

    def fitting(self, kind):
        """The last three images of this kind that the tool says run here."""
        images = sorted(
            (f"{kind}_{t}" for t in self.targets),
            key=lambda image: (len(image.rstrip("af")), image),
        )
        reports = (self.report("check", image, "--gpus", self.cc, code=None) for image in images)
        return [i for i, r in zip(images, reports) if r["gpus"][0]["status"] != "none"][-3:]

    def launches(self):
        for image in (f"{kind}_{target}" for target in self.targets for kind in ("sm", "compute")):
            model = statuses(self.report("check", image, "--gpus=local", code=None, env=self.env))
            path = self.fatbin(TEST_KERNEL, [image])
            report = self.report("verify", path, code=None, env=self.env)
            for device in report["devices"]:
                own = [f for f in report["findings"] if f"({device['cc']})" in f["message"]]
                faults = {"load-failed", "wrong-result", "model-mismatch"} & {
                    f["rule"] for f in own
                }
                observed = device.get("error") or ", ".join(sorted(faults))
                if observed == "load-failed" and "error 222" in str(own):
                    observed = OLD_DRIVER
                observed = observed or ("runs" if device["launched"] else "refused")
                predicted = "refused" if model[device["cc"]] == "none" else "runs"
                yield f"{image} on {device['cc']}", predicted, observed

    def block_limits(self):
        """The largest block must launch, and one more thread must not."""
        for image in self.fitting("sm")[-1:]:
            path = self.fatbin(self.write("limited.cu", LIMITED), [image])
            for kernel in self.predicted(path, "--kernel", "*")["kernels"]:
                most = kernel["gpus"][0]["max_threads"]
                for threads, predicted in ((most, "runs"), (most + 1, "refused")):
                    result = self.launch(path, kernel["name"], threads)
                    observed = "refused" if result in ("error 1", "error 701") else result
                    what = f"{kernel['name']} with {threads} threads"
                    yield what, predicted, "runs" if "words" in result else observed

    def missing_kernels(self):
        plain = sorted(int(target) for target in self.targets if target.isdigit())
        for image in self.fitting("sm")[-1:]:
            own = int(image.split("_")[1].rstrip("af"))
            other = next(number for number in plain if number // 10 != own // 10)
            for wanted in (own, other):
                source = self.write("one.cu", ONLY_IN_ONE)
                path = self.fatbin(source, [image, f"sm_{other}"], f"-DWANTED={wanted}")
                (kernel,) = self.predicted(path, "--kernel", "sometimes")["kernels"]
                result = self.launch(path, "sometimes")
                observed = {"words 1 0": "real", "error 500": "absent"}.get(result, result)
                yield f"a kernel only for {wanted}", kernel["gpus"][0]["state"], observed
        for line in ("", "wgmma.fence.sync.aligned;"):
            text = f".version 8.0\n.target sm_{plain[0]}\n.address_size 64\n"
            text += f".visible .entry work(.param .u64 a, .param .u32 b)\n{{\n{line}\nret;\n}}\n"
            path = self.write("work.ptx", text)
            report = self.report("inspect", path, "--kernels", "--gpus", self.cc, code=None)
            result = self.launch(path, "work")
            observed = {"words 0 0": "compiles", "error 218": "refused"}.get(result, result)
            predicted = "refused" if "bad-ptx" in rules(report) else "compiles"
            yield f"plain PTX with '{line}'", predicted, observed

    def verification(self):
        for image in self.fitting("sm")[-1:]:
            folder = self.folder / "package"
            folder.mkdir(exist_ok=True)
            flags = ["-shared", "-Xcompiler=-fPIC", "--no-compress", gencode(image)]
            run(program("nvcc"), *flags, self.write("limited.cu", LIMITED), "-o", folder / "a.so")
            env = {**self.env, "CUDA_FORCE_PTX_JIT": 1}
            report = self.report("verify", folder, code=None, env=env)
            device = report["devices"][self.device]
            own = [f["message"] for f in report["findings"] if f"({self.cc})" in f["message"]]
            yield "the built-in kernel runs", True, device.get("error", device["builtin_kernel"])
            yield "kernels found by name, despite CUDA_FORCE_PTX_JIT", 3, device["kernels"]
            yield "findings, such as another block limit", [], own

    def stubs(self):
        source = self.write("guarded.cu", GUARDED)
        for image in self.fitting("sm")[-1:] + self.fitting("compute")[:1]:
            number = int(image.split("_")[1].rstrip("af"))
            for needed in (number, number + 1):
                path = self.fatbin(source, [image], f"-DNEEDED={needed}")
                for kernel in self.predicted(path, "--kernel", "*")["kernels"]:
                    result = self.launch(path, kernel["name"])
                    # A trap is one of these two errors, depending on the driver.
                    outcomes = {"words 1 0": "real", "words 0 0": "stub"}
                    outcomes |= {"error 719": "stub", "error 715": "stub"}
                    what = f"{kernel['name']} needing {needed}, as {image}"
                    yield what, kernel["gpus"][0]["state"], outcomes.get(result, result)

    def contradicted_header(self):
        header = min(int(target) for target in self.targets if target.isdigit())
        foreign = [t for t in self.targets if t[-1] == "a" and t[:-1] != self.cc.replace(".", "")]
        for text in [header, *foreign[:1]]:
            path = self.fatbin(TEST_KERNEL, [f"compute_{text}"])
            data = bytearray(path.read_bytes())
            (flags,) = struct.unpack_from("<Q", data, 16 + 0x28)
            struct.pack_into("<I", data, 16 + 0x1C, header)
            struct.pack_into("<Q", data, 16 + 0x28, flags & ~0x300000)
            path.write_bytes(data)
            result = self.launch(path)
            observed = "none" if result in REFUSALS else "jit" if "words" in result else result
            what = f"PTX for {text} under a header for {header} ({result})"
            yield what, self.predicted(path)["gpus"][0]["status"], observed

    def choices(self):
        for pair in itertools.combinations(self.fitting("sm") + self.fitting("compute"), 2):
            path = self.fatbin(TEST_KERNEL, pair)
            if not path:
                continue
            observed = self.launch(path)
            if "words" in observed:
                without_jit = self.launch(path, CUDA_DISABLE_PTX_JIT=1)
                _, number, variant = observed.split()
                kind = "sm" if without_jit == observed else "compute"
                observed = f"{kind}_{number}{['', 'a', 'f'][int(variant)]}"
            yield " and ".join(pair), self.predicted(path)["gpus"][0]["image"], observed
