"""The checks that need a real GPU. They use the cmake and nvcc on PATH, and no network.

Each leaves its rows in gpu-report/, from which scripts/test prints one block.
"""

from cmake_project import ProjectCase
from experiments import ExperimentCase, Untried, summary
from support import BUILD, ROOT


class _GpuCase(ExperimentCase, ProjectCase):
    def setUp(self):
        super().setUp()
        probe = self.report("probe")
        if not probe["devices"]:
            self.skipTest(probe["driver"]["message"])
        self.targets, self.devices = probe["targets"], probe["devices"]

    def record(self, title, rows):
        """Fails unless each row was tried, and its prediction observed."""
        heading, *faults = summary(title, list(rows))
        (BUILD / "gpu-report").mkdir(exist_ok=True)
        with open(BUILD / "gpu-report" / type(self).__name__, "a") as file:
            print(heading, *faults, sep="\n", file=file)
        self.assertFalse(faults, heading)

    def on_each_kind_of_gpu(self, title, experiment):
        for cc, device in {d["cc"]: i for i, d in enumerate(self.devices)}.items():
            self.cc, self.device = cc, device
            with self.subTest(self.cc):
                self.record(f"{title}, on {self.cc}", experiment())


class Examples(_GpuCase):
    def outcomes(self):
        self.executable = None
        for example in ("minimal", "features"):
            self.source = ROOT / "examples" / example
            self.build_folder = self.folder / example
            for policy in ("portable", "max-perf", "native"):
                what = f"{example}, {policy}"
                try:
                    self.configure(f"-DARCHPOLICY={policy}", "-DARCHPOLICY_REQUIRE_GPU=ON")
                    self.build("--parallel", "4")
                except AssertionError as error:
                    print(error)
                    yield what, "built", Untried("it does not build; see the log")
                    continue
                outcome = self.ctest(code=None)
                output = outcome.pop("output")
                print(output)
                yield f"{what}: the test kernel ran", True, "the test kernel ran" in output
                for test, result in outcome.items():
                    observed = Untried("it was skipped") if result == "Skipped" else result
                    yield f"{what}: {test}", "Passed", observed

    def test_each_policy_runs_on_every_gpu(self):
        self.record("The examples under each policy", self.outcomes())


class Model(_GpuCase):
    def test_the_driver_runs_exactly_the_images_that_the_model_predicts(self):
        self.record("Which images run", self.launches())


class Images(_GpuCase):
    def test_stubs_and_real_kernels(self):
        self.on_each_kind_of_gpu("Stubs and real kernels", self.stubs)

    def test_ptx_that_contradicts_its_header(self):
        self.on_each_kind_of_gpu("PTX against its header", self.contradicted_header)

    def test_the_driver_picks_the_image_that_is_shown(self):
        self.on_each_kind_of_gpu("The choice between two images", self.choices)


class Kernels(_GpuCase):
    def test_block_limits(self):
        self.on_each_kind_of_gpu("Block limits", self.block_limits)

    def test_kernels_that_are_not_there(self):
        self.on_each_kind_of_gpu("Absent kernels and bad PTX", self.missing_kernels)

    def test_verify(self):
        self.on_each_kind_of_gpu("verify on a folder", self.verification)
