"""nvlink picks an image from a fatbin with no GPU, and shares no code with the tool."""

import collections
import json
import random
import re

from inspection import InspectCase
from support import provided, run

MIXES = 40
SEED_NAME = b"seed_000"
Pair = collections.namedtuple("Pair", "cuda gpu images ours theirs")


def has(pair, pattern):
    return any(re.fullmatch(pattern, image) for image in pair.images)


def picks_foreign_ptx(pair):
    targets = [image.removeprefix("compute_") for image in pair.images if "compute_" in image]
    numbers = [(int(target.rstrip("af")), target) for target in targets]
    number, target = max((row for row in numbers if row[0] <= pair.gpu), default=(0, ""))
    return number != pair.gpu and target.endswith(("a", "f"))


# Every way in which nvlink and the tool may differ: the reason, and the pairs that it explains.
KNOWN_DIFFERENCES = {
    "CUDA 12 picks PTX by its number alone, and fails if that is another GPU's a or f PTX": (
        lambda p: p.ours and p.cuda < "13" and picks_foreign_ptx(p)
    ),
    "CUDA 12 numbers Thor 101, and so refuses compute_103 for it": (
        lambda p: p.ours and p.gpu == 101 and "compute_103" in p.images
    ),
    "From CUDA 13.2, 8.7 and 8.8 are ordinary 8.x GPUs; the tool keeps the cautious reading": (
        lambda p: (
            p.theirs and p.cuda >= "13.2" and (p.gpu == 88 or p.gpu == 89 and has(p, "sm_8[78]"))
        )
    ),
}


class LinkerCase(InspectCase):
    def toolkit(self, cuda):
        """Its programs, and its targets by the number of each GPU."""
        programs = provided("cuda", cuda) / "bin"
        targets = collections.defaultdict(list)
        for target in self.report("probe", "--nvcc", programs / "nvcc")["targets"]:
            targets[int(target.rstrip("af"))].append(target)
        return programs, targets

    def link(self, programs, number, *fatbins):
        """A GPU can use all that its `a` target can."""
        arch = f"-arch=sm_{number}{'a' * (number >= 90)}"
        command = [programs / "nvlink", arch, *fatbins, "-o", "linked.cubin"]
        return run(*command, cwd=self.folder, code=None)

    def served(self, fatbin, numbers):
        """The GPUs that the tool finds an image for."""
        report = self.inspect(fatbin, "--gpus", ",".join(map(str, numbers)), code=None)
        fine = {
            row["cc"] for row in report["files"][0]["gpus"] if row["status"] in ("cubin", "jit")
        }
        names = {n: "11.0" if n == 101 else f"{n // 10}.{n % 10}" for n in numbers}
        return {number for number in numbers if names[number] in fine}

    def assert_agreement(self, pairs):
        """Returns how many pairs each known difference explains."""
        counts, unexplained = collections.Counter(), []
        for pair in pairs:
            if pair.ours != pair.theirs:
                reasons = [why for why, explains in KNOWN_DIFFERENCES.items() if explains(pair)]
                counts.update(reasons[:1])
                unexplained += [] if reasons else [pair]
        print(f"{len(pairs)} pairs; known differences: {json.dumps(counts, indent=1)}")
        self.assertEqual("\n".join(map(str, unexplained)), "")
        self.assertEqual({pair.theirs for pair in pairs}, {False, True})
        return counts


class SeededCase(LinkerCase):
    def build_images(self, programs, targets):
        """Each image of the toolkit, as the bytes of a relocatable cubin or of PTX."""
        source = self.write("seed.cu", 'extern "C" __global__ void seed_000(int *p) { *p = 1; }')
        ptx = run(programs / "nvcc", "-ptx", "-rdc=true", source, "-o", "-").stdout
        images = {}
        for target in targets:
            text = self.write("seed.ptx", re.sub(r"\.target .*", f".target sm_{target}", ptx))
            cubin = self.folder / "seed.cubin"
            run(programs / "ptxas", "-c", f"-arch=sm_{target}", text, "-o", cubin)
            images[f"sm_{target}"] = cubin.read_bytes()
            images[f"compute_{target}"] = text.read_bytes()
        return images

    def build_fatbin(self, programs, name, images):
        """Its kernel has its name, so that one link can take many fatbins."""
        options = []
        for image, data in images.items():
            kind, target = image.replace("sm_", "elf_").replace("compute_", "ptx_").split("_")
            path = self.write(image, data.replace(SEED_NAME, name.encode()))
            options.append(f"--image3=kind={kind},sm={target},file={path}")
        options += ["-64", "--cmdline=--compile-only", f"--create={name}.fatbin"]
        run(programs / "fatbinary", *options, cwd=self.folder)

    def linked(self, programs, number, names):
        """Those whose kernel a link for the GPU has. One that fails the link is not among them."""
        result = self.link(programs, number, *(f"{name}.fatbin" for name in names))
        if result.returncode == 0:
            cubin = (self.folder / "linked.cubin").read_bytes()
            return {name for name in names if f".text.{name}".encode() in cubin}
        half = len(names) // 2
        parts = (names[:half], names[half:]) if half else ()
        return {name for part in parts for name in self.linked(programs, number, part)}

    def judge(self, cuda):
        programs, targets = self.toolkit(cuda)
        images = self.build_images(programs, sum(targets.values(), []))
        chance = random.Random(21)
        mixes = [[image] for image in images]
        mixes += [chance.sample(sorted(images), chance.randint(2, 4)) for _ in range(MIXES)]
        fatbins = {f"seed_{index:03}": sorted(mix) for index, mix in enumerate(mixes)}
        for name, mix in fatbins.items():
            self.build_fatbin(programs, name, {image: images[image] for image in mix})
        ours = {name: self.served(f"{name}.fatbin", targets) for name in fatbins}
        theirs = {number: self.linked(programs, number, list(fatbins)) for number in targets}
        return self.assert_agreement(
            [
                Pair(cuda, number, mix, number in ours[name], name in theirs[number])
                for name, mix in fatbins.items()
                for number in targets
            ]
        )
