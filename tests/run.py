"""Runs one class of one test file for CTest: run.py FILE CLASS. Any skip makes it a skip."""

import importlib
import sys
import unittest
from pathlib import Path

script = Path(sys.argv[1]).resolve()
sys.path.insert(0, str(script.parent))
suite = unittest.defaultTestLoader.loadTestsFromName(
    sys.argv[2], importlib.import_module(script.stem)
)
result = unittest.TextTestRunner(verbosity=2).run(suite)
if not result.wasSuccessful() or not (result.testsRun or result.skipped):
    sys.exit(1)
sys.exit(77 if result.skipped else 0)
