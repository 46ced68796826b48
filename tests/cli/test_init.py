"""archpolicy init."""

import re

from support import Case, statuses

NAME = ".archpolicy.yaml"


def dockerfile(cuda, architectures):
    return f'FROM nvidia/cuda:{cuda}.0-devel-ubuntu22.04\nENV CUDAARCHS="{architectures}"\n'


class Init(Case):
    def setUp(self):
        super().setUp()
        self.need_full_build()
        (self.folder / ".git").mkdir()

    def proposed(self):
        """The declaration, without its comments."""
        return " ".join(re.sub("#.*", "", self.tool("init", "--dry-run").stdout).split())

    def test_it_declares_what_is_built_and_says_from_where(self):
        self.write("old/Dockerfile", dockerfile("12.4", "70-real;80-real;90"))
        self.write("new/Dockerfile", dockerfile("13.0", "75-real;80-real;90-real;120"))
        self.write("next/Dockerfile", dockerfile("13.0", "80-real;90"))
        self.assertEqual(
            self.proposed(), "policy: portable gpus: - 7.5 - 8.0 - 9.0 optional_gpus: - 7.0 - 12.0"
        )
        self.assertFalse((self.folder / NAME).exists())
        said = self.tool("init").stdout
        self.assertEqual(
            re.findall(r"(?m)^  \S+:\d+: .*", said),
            ["  next/Dockerfile:2: no code for T4 (7.5); only PTX for RTX 5090 (12.0)"],
        )
        self.assertIn("- 7.0  # V100; from old/Dockerfile:2\n", (self.folder / NAME).read_text())
        served = statuses(self.report("suggest", "--cuda=12.8"))
        self.assertEqual(served, dict.fromkeys(["7.0", "7.5", "8.0", "9.0", "12.0"], "cubin"))
        self.tool(*said.splitlines()[-1].split()[1:])
        self.assertTrue((self.folder / "CudaArchitectures.cmake").exists())

    def test_each_kind_of_list_gives_a_declaration_that_exports(self):
        for architectures, expected in {
            "": "policy: portable",
            "80-real;90a-real;90-virtual": "policy: max-perf gpus: - 8.0 - 9.0",
            "52;70": "policy: portable gpus: - 7.0 optional_gpus: - 5.2",
            "80;87": "policy: portable gpus: - 8.0",
            "87": "policy: portable platform: aarch64 gpus: - 8.7",
        }.items():
            self.write("Dockerfile", dockerfile("12.4", architectures) if architectures else "")
            self.assertEqual(self.proposed(), expected)
            self.tool("init")
            self.tool("export")
            (self.folder / NAME).unlink()

    def test_it_overwrites_nothing(self):
        for name in (NAME, ".archpolicy.yml"):
            path = self.write(name, "exclude: [old/]\n")
            self.write("old/Dockerfile", dockerfile("12.4", "70"))
            self.assertIn("left alone", self.tool("init", code=2).stderr)
            self.tool("init", "--config", name, code=2)
            self.assertEqual(self.proposed(), "policy: portable")
            self.assertEqual(path.read_text(), "exclude: [old/]\n")
            path.unlink()

    def test_a_path_stays_in_its_comment(self):
        self.need_posix("names")
        for number, end in enumerate("\n\r\x85\u2028\u2029"):
            self.write(
                f"a{end}closed: true #/Dockerfile", dockerfile("12.8", 120 - number % 2 * 40)
            )
            self.tool("init")
            self.assertFalse(self.report("suggest", "--cuda=13.0")["closed"])
            (self.folder / f"a{end}closed: true #/Dockerfile").unlink()
            (self.folder / NAME).unlink()
