"""import archpolicy, from the checkout and with the tool under test."""

import contextlib
import io
import json
import os
import re
import sys
from unittest import mock

from support import ROOT, TOOL, Case, program, provided, rules, run, statuses

sys.path.insert(0, str(ROOT / "python"))
import archpolicy  # noqa: E402

VARIABLE = "TORCH_CUDA_ARCH_LIST"
KERNEL = "__global__ void scale(float *x) { *x *= 2; }\n"


class _ApiCase(Case):
    def setUp(self):
        super().setUp()
        self.env = {"ARCHPOLICY_EXECUTABLE": TOOL, "PYTHONPATH": str(ROOT / "python")}
        patch = mock.patch.dict(os.environ, self.env)
        patch.start()
        self.addCleanup(patch.stop)
        os.environ.pop(VARIABLE, None)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)

    def compiled(self, name, *flags, source=KERNEL):
        run(program("nvcc"), "-c", *flags, self.write("k.cu", source), "-o", self.folder / name)
        return self.folder / name


class Functions(_ApiCase):
    def test_suggest(self):
        fleet = {"cuda": "13.0", "gpus": ["a100", "H100"]}
        self.assertEqual(archpolicy.suggest(**fleet), "80-real;90-real;90-virtual")
        self.assertEqual(archpolicy.suggest("portable", "torch", **fleet), "8.0;9.0+PTX")
        self.assertEqual(archpolicy.suggest(format="numbers", **fleet), "80;90")
        with self.assertRaisesRegex(archpolicy.Error, "V100"):
            archpolicy.suggest(cuda="13.0", gpus="v100")

    def test_a_report_is_the_json_and_is_true_only_if_it_passed(self):
        report = archpolicy.check("90a", gpus=("b200",))
        self.assertEqual(report, self.report("check", "90a", "--gpus=b200", code=1))
        self.assertFalse(report)
        self.assertEqual(report.gpus, [{"cc": "10.0", "status": "none"}])
        with self.assertRaisesRegex(archpolicy.CheckFailed, r"\[specific-ptx-tail]\n  fix: 90a-"):
            report.raise_for_errors()
        self.assertTrue(archpolicy.check("90a", allow=["specific-ptx-tail", "gap"], closed=True))
        self.assertTrue(archpolicy.check("90-real"))
        self.assertFalse(archpolicy.check("90-real", strict=True))

    def test_inspect_diff_and_lint(self):
        self.need_full_build()
        old, new = self.compiled("-old.o", "-arch=sm_80"), self.compiled("new.o", "-arch=sm_90")
        report = archpolicy.inspect("-old.o", gpus="a100,h100", kernels=True)
        self.assertEqual(statuses(report), {"8.0": "cubin", "9.0": "jit"})
        self.assertTrue(archpolicy.diff(new, old))
        self.assertEqual(rules(archpolicy.diff(old, new), "error"), ["lost-gpu"])
        self.assertFalse(archpolicy.diff(self.write("saved.json", json.dumps(report)), new))
        self.write("build.sh", f'export {VARIABLE}="8.0;9.0a+PTX"\n')
        with self.assertRaisesRegex(archpolicy.CheckFailed, "^build.sh:1: error: "):
            archpolicy.lint().raise_for_errors()

    def test_what_was_not_done_raises(self):
        good = self.compiled("k.o", "-arch=sm_90")
        with self.assertRaisesRegex(archpolicy.ToolError, "absent.so") as caught:
            archpolicy.inspect(good, "absent.so")
        self.assertEqual(len(caught.exception.report["files"]), 1)
        for call in (
            archpolicy.inspect,
            lambda: archpolicy.inspect("-"),
            lambda: archpolicy.inspect(good, gpus=[]),
            lambda: archpolicy.check("90", gups="h100"),
            lambda: archpolicy.check("90", help=True),
            lambda: archpolicy.check("90", sources=[]),
            lambda: archpolicy.check("90", sources=self.folder.glob("*.none")),
            lambda: archpolicy.inspect(good, commands=()),
            lambda: archpolicy.check("90", strickt=False),
            lambda: archpolicy.check("90", gups=None),
            lambda: archpolicy.suggest(cuda="13.0", matrix=True),
        ):
            self.assertRaises(archpolicy.ToolError, call)
        self.assertRaises(TypeError, archpolicy.suggest, cuda=12.10)
        os.environ["ARCHPOLICY_EXECUTABLE"] = "absent"
        self.assertRaisesRegex(archpolicy.ToolError, "cannot run absent", archpolicy.suggest)

    def test_keywords_that_ask_for_nothing(self):
        self.assertTrue(archpolicy.check("90", strict=False, gpus=None, allow=[], requires=()))

    def test_without_standard_error(self):
        with mock.patch.object(sys, "stderr", None):
            self.assertTrue(archpolicy.check("90", driver=570))

    def test_the_keywords_are_the_options_of_the_command(self):
        self.need_full_build()
        for command in ("suggest", "check", "inspect", "diff", "lint"):
            text = self.tool(command, "--help").stdout
            options = set(re.findall(r"^  --(\S+)", text, re.MULTILINE))
            keywords = getattr(archpolicy._options, command.title()).__annotations__
            self.assertEqual(
                {keyword.replace("_", "-") for keyword in keywords},
                options - {"format", "json", "matrix"},  # these say how to print
            )

    def test_targets_and_optional_gpus(self):
        fleet = {"cuda": "13.0", "gpus": "a100", "optional_gpus": ["v100", "h100"], "closed": True}
        self.assertEqual(archpolicy.suggest("max-perf", **fleet), "80-real;90a-real")
        self.assertEqual(
            archpolicy.suggest("max-perf", targets=["8.0", "9.0"], **fleet), "80-real;90-real"
        )
        os.environ[VARIABLE] = "8.0;9.0"
        self.assertEqual(archpolicy.torch_arch_list(targets=["8.0", "9.0"], **fleet), "8.0;9.0")
        built = self.compiled("k.o", "-gencode=arch=compute_80,code=sm_80")
        self.assertEqual(
            rules(archpolicy.inspect(built, gpus="a100", optional_gpus="h100"), "error"),
            ["uncovered-gpu"],
        )

    def test_every_function_reads_the_declaration(self):
        self.need_full_build()
        self.write(".archpolicy.yaml", "policy: max-perf\ngpus: [t4, h100]\nclosed: true\n")
        with contextlib.redirect_stderr(io.StringIO()) as said:
            self.assertEqual(archpolicy.suggest(cuda="13.0"), "75-real;90a-real")
            self.assertEqual(archpolicy.suggest("portable", cuda="13.0"), "75-real;90-real")
            self.assertEqual(archpolicy.check("90")["declaration"], ".archpolicy.yaml")
            self.assertFalse(archpolicy.check("90"))
            self.assertTrue(archpolicy.check("90", no_config=True))
        self.assertIn("using policy, gpus and closed from .archpolicy.yaml", said.getvalue())

    def test_the_module_is_the_command(self):
        result = run(sys.executable, "-m", "archpolicy", "check", "-", stdin="90a", code=1)
        self.assertEqual(result.stdout, self.tool("check", "90a", code=1).stdout)


class Extension(_ApiCase):
    def test_the_list(self):
        self.assertEqual(archpolicy.torch_arch_list(gpus="h100", cuda="13.0"), "9.0+PTX")
        self.assertEqual(os.environ[VARIABLE], "9.0+PTX")
        os.environ[VARIABLE] = "8.6"
        with contextlib.redirect_stderr(io.StringIO()) as said:
            self.assertEqual(archpolicy.torch_arch_list(cuda="13.0", also="90a-real"), "8.6")
        self.assertIn("[no-ptx]", said.getvalue())
        for wrong in ("8.0;9.0a+PTX", "7.0;8.0+PTX", "8,0"):
            os.environ[VARIABLE] = wrong
            self.assertRaises(archpolicy.CheckFailed, archpolicy.torch_arch_list, cuda="13.0")

    def test_the_list_comes_from_the_declaration(self):
        self.need_full_build()
        self.write(".archpolicy.yaml", "policy: max-perf\ngpus: [t4, h100]\nclosed: true\n")
        built = self.compiled("k.o", "-arch=sm_90")
        with contextlib.redirect_stderr(io.StringIO()):
            self.assertRaisesRegex(archpolicy.CheckFailed, "T4", archpolicy.check_extension, built)
            self.assertEqual(archpolicy.torch_arch_list(cuda="13.0"), "7.5;9.0a")

    def test_the_built_file_is_held_to_the_list(self):
        built = self.compiled("k.o", "-arch=sm_90")
        os.environ[VARIABLE] = "9.0+PTX"
        self.assertEqual(archpolicy.check_extension(built, gpus="h100").gpus[0]["stubs"], 0)
        run("cc", "-c", self.write("host.c", "int x;"), "-o", "host.o")
        self.assertRaises(archpolicy.Error, archpolicy.check_extension, "host.o")
        os.environ[VARIABLE] = "8.0;9.0+PTX"
        self.assertRaisesRegex(archpolicy.CheckFailed, "sm_80", archpolicy.check_extension, built)

    def test_a_build_that_ignores_the_list_fails(self):
        """As PyTorch's does, when an nvcc flag has the word arch in it."""
        self.write("k.cu", KERNEL)
        self.write(
            "setup.py",
            "import archpolicy, os, subprocess\n"
            "from setuptools import Extension, setup\n"
            "from setuptools.command.build_ext import build_ext\n"
            "class Build(build_ext):\n"
            "    def build_extension(self, extension):\n"
            "        out = self.get_ext_fullpath(extension.name)\n"
            "        os.makedirs(os.path.dirname(out), exist_ok=True)\n"
            "        subprocess.check_call(['nvcc', '-c', os.environ['FLAG'], 'k.cu', '-o', out])\n"
            "setup(name='k', ext_modules=[Extension('k', ['k.cu'])],\n"
            "      cmdclass={'build_ext': archpolicy.with_policy(Build, gpus='h100')})\n",
        )
        program("nvcc")
        build = [provided("python", "setuptools") / "bin/python", "setup.py", "build_ext"]
        for place in ([], ["--inplace"]):
            output = run(*build, *place, env={"FLAG": "-arch=sm_90"}).stdout
            self.assertIn(f"{VARIABLE}=9.0+PTX", output)
            refused = run(*build, *place, env={"FLAG": "-arch=sm_80"}, code=1).stderr
            self.assertIn("[missing-image]", refused)
            self.assertNotIn("Traceback", refused)
