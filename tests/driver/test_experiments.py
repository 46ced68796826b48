"""The experiments of --gpu predict what they should, and can fail, with the scripted driver."""

from experiments import ExperimentCase, summary
from scripted_driver import scripted


class Rehearsal(ExperimentCase):
    device, cc, targets = 0, "8.6", ["80", "86", "90a"]

    def setUp(self):
        super().setUp()
        self.env = scripted("Scripted:8.6")

    def test_stubs(self):
        """The scripted driver runs the test kernel whatever is asked for, which fits no state."""
        rows = list(self.stubs())
        self.assertEqual(len(rows), 16)
        for what, predicted, observed in rows:
            is_stub = "always" not in what and ("needing 87" in what or "needing 81" in what)
            self.assertEqual(predicted, "stub" if is_stub else "real", what)
            self.assertRegex(observed, "words 8[06] 0")

    def test_contradicted_header(self):
        """The scripted driver believes headers."""
        rows = [row[1:] for row in self.contradicted_header()]
        self.assertEqual(rows, [("jit", "jit"), ("none", "jit")])

    def test_choices(self):
        rows = list(self.choices())
        self.assertEqual(len(rows), 6)
        self.assertEqual([row[1] for row in rows], [row[2] for row in rows])
        self.assertIn(("sm_80 and compute_86", "sm_80", "sm_80"), rows)

    def test_a_row_that_cannot_be_tried_hides_no_wrong_result(self):
        self.targets = ["86"]
        for settings, counts in (
            ({}, "2 as predicted, 0 wrong, 0 not tried"),
            ({"PTX": 70}, "1 as predicted, 0 wrong, 1 not tried"),
            ({"PTX": 70, "WRONG": 1}, "0 as predicted, 1 wrong, 1 not tried"),
            ({"SICK": 1}, "0 as predicted, 2 wrong, 0 not tried"),
        ):
            self.env = scripted("Scripted:8.6", **settings)
            heading, *faults = summary("Images", list(self.launches()))
            self.assertEqual((heading, bool(faults)), (f"Images: {counts}", bool(settings)))
        self.assertEqual(summary("Images", [])[1:], ["  there was nothing to try"])

    def test_block_limits(self):
        """The scripted driver gives every kernel 1,024 threads."""
        rows = list(self.block_limits())
        wrong = sorted(what for what, predicted, observed in rows if predicted != observed)
        self.assertEqual(len(rows), 6)
        self.assertRegex(str(wrong), r"^\['bounded with 193 threads', 'heavy with \d{3} threads'\]")
        builtin, names, limits = self.verification()
        self.assertEqual((builtin[1:], names[1:]), ((True, True), (3, 3)))
        self.assertIn("gives 2 kernels another block limit", limits[2][0])

    def test_missing_kernels(self):
        """The scripted driver compiles any PTX."""
        self.targets = ["80", "86", "90"]
        rows = list(self.missing_kernels())
        self.assertEqual([row[1] for row in rows], ["real", "absent", "compiles", "refused"])
        self.assertEqual([row[2][:5] for row in rows], ["words", "absen", "words", "words"])
