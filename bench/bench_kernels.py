"""inspect --kernels against cubloaty, which also reads every kernel of a library."""

import sys

from measure import ROOT, TOOL, medians, once, peak_mebibytes, provided, show

sys.path.insert(0, str(ROOT / "tests/binary"))
from wheels import KERNEL_LIBRARIES, kernel_library  # noqa: E402

RUNS = 3


def main() -> None:
    cubloaty = provided("python", "cubloaty==0.2.0b1") / "bin/cubloaty"
    for name in KERNEL_LIBRARIES:
        path = kernel_library(name)
        if not path:
            sys.exit(f"cannot download {name}")
        commands = [[TOOL, "inspect", "--kernels", path], [cubloaty, path]]
        ours, theirs = (c.cpu for c in medians([lambda c=c: once(c) for c in commands], RUNS))
        figure = f"{theirs / ours:.1f}x less ({ours:.2f} s, {theirs:.2f} s)"
        show(f"inspect --kernels {name} / cubloaty", figure, ">= 8x", theirs >= 8 * ours)
        ours, theirs = map(peak_mebibytes, commands)
        figure = f"{ours / theirs:.2f}x ({ours:.0f} MiB, {theirs:.0f} MiB)"
        show(f"inspect --kernels {name}: memory", figure, "<= 0.25x", 4 * ours <= theirs)


main()
