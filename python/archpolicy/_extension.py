"""For the setup.py of a PyTorch extension."""

from __future__ import annotations

import importlib
import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from . import _options
from ._commands import check, inspect, suggest
from ._report import CheckFailed, Error, Report, describe

if TYPE_CHECKING:
    from typing_extensions import Unpack

_VARIABLE = "TORCH_CUDA_ARCH_LIST"
_Command = TypeVar("_Command", bound=type)


def _with_torch_toolkit(options: Any) -> Any:  # noqa: ANN401
    """PyTorch compiles with the nvcc of its CUDA_HOME, which need not be the one on PATH."""
    if any(options.get(name) for name in ("cuda", "nvcc", "clang")):
        return options
    try:
        home = importlib.import_module("torch.utils.cpp_extension").CUDA_HOME
    except ImportError:
        return options
    return {**options, "nvcc": os.path.join(home, "bin", "nvcc")} if home else options


def _with_torch_targets(options: Any) -> Any:  # noqa: ANN401
    """Keeps to the targets that the installed PyTorch accepts.

    Its list of them is a local variable of a function, so it is read from the source text.
    """
    try:
        source = importlib.import_module("torch.utils.cpp_extension").__file__
    except ImportError:
        return options
    code = Path(source).read_text(encoding="utf-8") if source else ""
    listed = re.search(r"supported_arches = \[[^]]*", code)
    targets = re.findall(r"\d+\.\d[a-z]?", listed[0]) if listed else []
    return {"targets": ",".join(targets) or None, **options}


def _passed(report: Report) -> Report:
    """Raises CheckFailed unless the command passed, and prints its warnings and notes."""
    for finding in report.raise_for_errors().findings:
        print(f"archpolicy: {describe(finding)}", file=sys.stderr)
    return report


def torch_arch_list(policy: str | None = None, **options: Unpack[_options.Suggest]) -> str:
    """Sets TORCH_CUDA_ARCH_LIST from the policy or the declaration, and returns it.

    If the variable is set already, it is only checked. Raises CheckFailed if it is wrong.
    """
    options = _with_torch_toolkit(options)
    if os.environ.get(_VARIABLE):
        options.pop("fallback", None)  # these three are only for choosing a list
        options.pop("also", None)
        options.pop("targets", None)
        needs = cast(_options.Needs, options)
        _passed(check(os.environ[_VARIABLE], dialect="torch", builder=True, **needs))
    else:
        os.environ[_VARIABLE] = suggest(policy, "torch", **_with_torch_targets(options))
    return os.environ[_VARIABLE]


def check_extension(*paths: _options.Path, **options: Unpack[_options.Inspect]) -> Report:
    """Raises CheckFailed unless the files have the images of TORCH_CUDA_ARCH_LIST, and pass."""
    defaults: _options.Inspect = {"kernels": True, "builder": True}
    if os.environ.get(_VARIABLE) and not options.get("expect") and not options.get("at_least"):
        defaults.update({"expect": os.environ[_VARIABLE], "dialect": "torch"})
    defaults.update(options)
    return _passed(inspect(*paths, **defaults))


def with_policy(
    build_ext: _Command, policy: str | None = None, **options: Unpack[_options.Suggest]
) -> _Command:
    """A build_ext command that calls torch_arch_list, builds, and calls check_extension.

    cmdclass={"build_ext": archpolicy.with_policy(BuildExtension)}
    """
    common: Any = {k: v for k, v in options.items() if k in _options.Fleet.__annotations__}

    def run(command: Any) -> None:  # noqa: ANN401
        with_cuda = [
            e for e in command.extensions if any(str(s).endswith(".cu") for s in e.sources)
        ]
        try:
            if with_cuda:
                print(f"archpolicy: {_VARIABLE}={torch_arch_list(policy, **options)}")
            else:
                print("archpolicy: no extension has a .cu source, so nothing is checked")
            cast(Any, build_ext).run(command)
            for extension in with_cuda:
                check_extension(command.get_ext_fullpath(extension.name), **common)
        except Error as error:
            stale = isinstance(error, CheckFailed) and "missing-image" in str(error)
            hint = "\nIf the list has changed, remove the build folder." if stale else ""
            raise SystemExit(f"archpolicy: {error}{hint}") from error

    return cast(_Command, type(build_ext.__name__, (build_ext,), {"run": run}))
