"""doctor, and the driver of --gpus local. The driver is the scripted one, of CUDA 12.8."""

import os
import sys

from scripted_driver import scripted
from support import EMULATOR, ROOT, TOOL, Case, rules, run, statuses

sys.path.append(str(ROOT / "tests/binary"))
from synthetic import fatbin, library
from trees import wheel_tree

NO_ENVIRONMENT = {"VIRTUAL_ENV": None, "CONDA_PREFIX": None, "ARCHPOLICY_ENVIRONMENT": None}


class Doctor(Case):
    def install(self, folder, name, code):
        for member, data in wheel_tree(name, "1.0", {f"{name}/k.so": library(code)}).items():
            self.write(f"{folder}/{member}", data)

    def machine(self, gpus, **variables):
        return {**scripted(gpus), **NO_ENVIRONMENT, **variables}

    def test_the_active_environment_on_this_machine(self):
        self.install("venv", "fine", fatbin("sm_90"))
        self.install("conda", "too_new", fatbin("sm_90 compute_90", isa=(9, 0)))
        env = self.machine("H100:9.0,H100:9.0", VIRTUAL_ENV="venv", CONDA_PREFIX="conda")
        text = self.tool("doctor", "--strict", env=env).stdout
        self.assertRegex(
            text, r"(?s)^archpolicy +\d.*CUDA 12.8\nGPUs +2 x H100 .*\nfine 1.0 +cubin"
        )
        self.assertRegex(text, r"\nH100 \(9.0\): runs; [^\n]*\n$")
        env["VIRTUAL_ENV"] = None
        self.assertEqual(rules(self.report("doctor", env=env, code=1)), ["old-driver"])
        self.tool("doctor", "venv", env=env)
        self.tool("doctor", "--driver=580", env=env)
        self.tool("doctor", "--gpus=h100", env=env)

    def test_it_says_what_it_lacks(self):
        self.install("venv", "app", fatbin("sm_90"))
        env = self.machine("", VIRTUAL_ENV="venv")
        self.assertRegex(self.tool("doctor", env=env, code=2).stderr, "sees no device.*--gpus")
        report = self.report("doctor", "--gpus=t4,h100", env=env, code=1)
        self.assertEqual(statuses(report), {"7.5": "none", "9.0": "cubin"})
        result = self.tool("doctor", env=self.machine("H100:9.0"), code=2)
        self.assertIn("no virtual or conda environment", result.stderr)

    def test_local_gpus_come_with_their_driver(self):
        self.write("k.so", library(fatbin("sm_90 compute_90", isa=(9, 0))))
        env = self.machine("H100:9.0")
        report = self.report("inspect", "k.so", "--gpus=local", env=env, code=1)
        self.assertEqual(rules(report), ["old-driver"])
        self.tool("inspect", "k.so", "--gpus=local", "--driver=580", env=env)
        report = self.report("check", "90", "--cuda=13.0", "--gpus=local", env=env, code=1)
        self.assertIn("old-driver", [finding["rule"] for finding in report["findings"]])

    def test_python_names_its_own_environment(self):
        if EMULATOR:
            self.skipTest("Python cannot start a tool that was built for another system")
        run(sys.executable, "-m", "venv", "--without-pip", self.folder / "own")
        self.install("own/lib", "mine", fatbin("sm_90"))
        self.install("active", "theirs", fatbin("sm_80"))
        env = {"PYTHONPATH": ROOT / "python", "VIRTUAL_ENV": self.folder / "active"}
        env["PATH"] = os.path.dirname(TOOL) + os.pathsep + os.environ["PATH"]
        python = self.folder / "own/bin/python"
        text = run(python, "-B", "-m", "archpolicy", "doctor", "--gpus=h100", env=env).stdout
        self.assertRegex(text, r"\nmine 1.0 +cubin")
