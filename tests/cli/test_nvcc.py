"""Asking the compiler: the real one, and stand-ins that misbehave."""

import os
import re
import time

from support import Case, cases, program, rules, run

VERSION = "echo 'Cuda compilation tools, release 14.0, V14.0.1'"
HELP = """cat <<'END'

--gpu-architecture <arch>   (-arch)
        For example, 'sm_50' is gone.
        Allowed values for this option:  'all','compute_90','sm_130','sm_130a',
        'sm_130f','sm_90'.

--gpu-code <code>
        Allowed values for this option:  'sm_35'.
END"""


class RealNvcc(Case):
    def setUp(self):
        super().setUp()
        self.need_posix("programs")
        self.nvcc = program("nvcc")

    def test_probe_finds_the_measured_targets_despite_a_builds_flags(self):
        report = self.report("probe", env={"NVCC_APPEND_FLAGS": "--nonsense", "CUDACXX": None})
        self.assertEqual(report["nvcc"]["path"], self.nvcc)
        self.assertIn("90a", report["targets"])
        for row in cases("toolkits.tsv"):
            if row["toolkit"] == report["nvcc"]["version"]:
                self.assertEqual(report["targets"], row["accepted"].split())

    def test_a_bare_suggest_agrees_with_the_table(self):
        env = {"CUDACXX": None}
        version = self.report("suggest", env=env)["cuda"]
        if version in [row["toolkit"] for row in cases("toolkits.tsv")]:
            expected = self.tool("--suggest", "--cuda", version).stdout
            self.assertEqual(self.tool("--suggest", env=env).stdout, expected)
        else:
            self.skipTest(f"CUDA {version} is not among the cases")

    def test_keywords_expand_as_nvcc_expands_them(self):
        source = self.write("k.cu", "")
        for keyword in ("all", "all-major"):
            commands = run(self.nvcc, "--dryrun", "-c", source, f"-arch={keyword}").stderr
            built = re.findall(r"kind=(\w+),sm=(\w+)", commands)
            images = [{"elf": "sm_", "ptx": "compute_"}[kind] + target for kind, target in built]
            report = self.report("check", keyword, "--nvcc", self.nvcc)
            self.assertCountEqual(report["images"], images)

    def test_conflicts_are_those_that_nvcc_refuses(self):
        if "100f" not in self.report("probe")["targets"]:
            self.skipTest("needs CUDA 12.9 or later")
        source = self.write("k.cu", "")
        for pair in ("sm_100 sm_100f", "sm_100a sm_100f", "sm_100f sm_103", "sm_100 compute_100f"):
            flags = [f"-gencode=arch=compute_{i.split('_')[1]},code={i}" for i in pair.split()]
            refused = run(self.nvcc, "--dryrun", "-c", source, *flags, code=None).returncode != 0
            self.assertEqual("conflict" in rules(self.report("check", pair, code=None)), refused)


class ScriptedNvcc(Case):
    def nvcc(self, body, name="a folder/nvcc"):
        self.need_posix("programs")
        path = self.write(name, f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path

    def future_nvcc(self, name):
        return self.nvcc(f'if [ "$1" = --version ]; then {VERSION}; else {HELP}\nfi', name)

    def test_targets_that_the_tables_lack_follow_the_general_rules(self):
        nvcc = self.future_nvcc("with spaces & 'quotes'/nvcc")
        self.assertEqual(
            self.report("probe", "--nvcc", nvcc)["targets"], ["90", "130", "130a", "130f"]
        )
        result = self.tool("suggest", "max-perf", "--nvcc", nvcc, "--gpus", "h100,13.0,13.2")
        self.assertEqual(result.stdout, "90-real;130-real;130a-real;130-virtual\n")

    def test_it_is_found_as_cmake_finds_it(self):
        chosen, on_path, last = map(self.future_nvcc, ("a/cuda cc", "b/nvcc", "c/bin/nvcc"))
        tools = self.folder / "tools"
        tools.mkdir()
        (tools / "cat").symlink_to(program("cat"))
        env = {
            "CUDACXX": f"{chosen} -allow-unsupported-compiler",
            "PATH": f"{on_path.parent}:{tools}",
            "CUDA_PATH": self.folder / "c",
        }
        self.assertEqual(self.report("probe", env=env)["nvcc"]["path"], str(chosen))
        env["CUDACXX"] = None
        self.assertEqual(self.report("probe", env=env)["nvcc"]["path"], str(on_path))
        env["PATH"] = tools
        self.assertEqual(self.report("probe", env=env)["nvcc"]["path"], str(last))
        env["CUDA_PATH"] = None
        self.assertIsNone(self.report("probe", env=env)["nvcc"])

    def test_each_failure_has_its_message(self):
        for body, words in {
            "kill -SEGV $$": "crashed",
            "echo broken >&2; exit 3": "exit code 3: broken",
            "echo clang version 21": "is not nvcc",
            VERSION: "lists no targets",
        }.items():
            self.assertIn(words, self.tool("suggest", "--nvcc", self.nvcc(body), code=2).stderr)
        self.assertIn("not found", self.tool("suggest", "--nvcc", "no/nvcc", code=2).stderr)
        self.assertIn("not found", self.tool("suggest", env={"CUDACXX": "no/nvcc"}, code=2).stderr)
        self.assertIn("not an executable", self.tool("probe", "--nvcc", "./", code=2).stderr)

    def test_a_hanging_nvcc_is_stopped_with_its_children(self):
        nvcc = self.nvcc("sleep 600 & echo $! > child; wait")
        result = self.tool("suggest", "--nvcc", nvcc, env={"ARCHPOLICY_NVCC_TIMEOUT": 1}, code=2)
        self.assertIn("did not answer within 1 s", result.stderr)
        self.assert_child_ends()

    def test_nvcc_ends_with_the_tool(self):
        for signal in ("TERM", "KILL"):
            nvcc = self.nvcc(f"sleep 60 & echo $! > child; kill -{signal} $PPID; wait")
            self.assertNotEqual(self.tool("suggest", "--nvcc", nvcc, code=None).returncode, 0)
            self.assert_child_ends()

    def assert_child_ends(self):
        status = f"/proc/{(self.folder / 'child').read_text().strip()}/cmdline"
        for _ in range(100):
            if not os.path.exists(status) or not open(status).read():
                return
            time.sleep(0.1)
        self.fail("the child is still running")
