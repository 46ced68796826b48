"""Real wheels, downloaded once into the cache of scripts/provide. The benchmark uses them too."""

import os
import subprocess
import sys
from pathlib import Path

LINUX, WINDOWS = "manylinux_2_28_x86_64", "win_amd64"


def onnxruntime(version, platform):
    """The wheel's path, or None if it cannot be had."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "archpolicy"
    folder = Path(os.environ.get("ARCHPOLICY_TOOLS") or default) / "wheels"
    pattern = f"onnxruntime_gpu-{version}-*{platform}.whl"
    if not any(folder.glob(pattern)):
        options = ["--quiet", "--no-deps", "--only-binary=:all:", "--python-version=3.11"]
        options += [f"--platform={platform}", f"--dest={folder}", f"onnxruntime-gpu=={version}"]
        subprocess.run([sys.executable, "-m", "pip", "download", *options], check=False)
    return next(folder.glob(pattern), None)
