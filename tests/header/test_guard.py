"""The header's message for a GPU that has no code."""

import re

from cmake_project import ProjectCase
from support import ROOT, Case, program, run, statuses

PROGRAM = r"""
#include "k.h"
int main(void) {
    char message[1024], small[8];
    for (int cc = 30; cc < 140; cc++)
        if (my_lib_why_not("Some %s GPU", cc / 10, cc % 10, message, sizeof message))
            printf("%s\n", message);
    printf("%s\n", my_lib_why_not(NULL, 2, 0, small, (size_t)message[0] % 2 + 7));
    return 0;
}
"""


class Guard(Case):
    def test_following_the_message_gives_the_gpu_a_cubin(self):
        for built, cuda in {"80-real;90a-real": "12.4", "75-real;110": "13.0"}.items():
            self.write("k.h", self.tool("header", built, "--name=my-lib", "--cuda", cuda).stdout)
            flags = ["-Wall", "-Wextra", "-Werror", "-pedantic", "-o", self.folder / "k"]
            run(program("cc"), "-std=c99", *flags, self.write("k.c", PROGRAM))
            *lines, cut = run(self.folder / "k").stdout.splitlines()
            self.assertEqual(cut, "my-lib ")
            said = {re.search(r"capability (\S+)\)", line)[1]: line for line in lines}
            before = self.report("check", built, "--platform=aarch64", code=None)
            for cc, status in list(statuses(before).items())[:-1]:
                self.assertEqual(cc in said, status == "none", cc)
                if cc not in said:
                    continue
                self.assertIn("my-lib has no code for Some %s GPU", said[cc])
                self.assertIn(f"built for {' '.join(before['images'])}.", said[cc])
                toolkit, advised = re.search(r'CUDA ([\d.]+).*="(.*)"$', said[cc]).groups()
                after = self.report("check", advised, "--cuda", toolkit, "--gpus", cc)
                self.assertEqual(statuses(after), {cc: "cubin"})
        self.assertIn("CUDA 10.2 to 12.9", said["7.0"])


class Example(ProjectCase):
    def test_the_example_names_the_gpu(self):
        """The runtime's one call is replaced, since there may be no GPU."""
        self.source = ROOT / "examples/guard"
        fake = self.write(
            "fake.h",
            "#include <cuda_runtime.h>\n#include <cstring>\n#undef cudaGetDeviceProperties\n"
            "#define cudaGetDeviceProperties(p, n) "
            '(strcpy((p)->name, "Tesla T4"), (p)->major = 7, (p)->minor = 5, cudaSuccess)\n',
        )
        self.configure(f"-DCMAKE_CUDA_FLAGS=-include {fake}")
        self.build()
        said = run(self.build_folder / "app", code=1).stderr
        self.assertIn("app has no code for Tesla T4 (compute capability 7.5)", said)
        self.assertIn('-DCMAKE_CUDA_ARCHITECTURES="75-real;80-real;90"', said)
