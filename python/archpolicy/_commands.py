"""A function for each command."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

from . import _options
from ._report import Report, ToolError, describe
from ._tool import run

if TYPE_CHECKING:
    from typing_extensions import Unpack


def suggest(
    policy: str | None = None, format: str = "cmake", **options: Unpack[_options.Suggest]
) -> str:
    """The policy's list, in the format cmake, torch, nvcc, images or numbers.

    With no policy it is the declaration's, or else portable.
    Raises CheckFailed if no list covers the GPUs. Other findings go to warnings.warn.
    """
    if options.get("matrix"):
        raise ToolError("suggest returns one list, not a matrix; call it once for each toolkit")
    operands = [] if policy is None else [policy]
    report = run("suggest", operands, {**options, "format": format}).raise_for_errors()
    for finding in report.findings:
        warnings.warn(describe(finding), stacklevel=2)
    return str(report["formatted"])


def check(architectures: str, **options: Unpack[_options.Check]) -> Report:
    """Which GPUs a list covers, and what is wrong with it."""
    return run("check", [architectures], options)


def inspect(*paths: _options.Path, **options: Unpack[_options.Inspect]) -> Report:
    """Which GPUs the binaries, packages, folders or container images have code for."""
    return run("inspect", paths, options)


def diff(old: _options.Path, new: _options.Path, **options: Unpack[_options.Diff]) -> Report:
    """What each GPU loses or gains. Each side is a list, an artifact or a saved report."""
    return run("diff", [old, new], options)


def lint(*paths: _options.Path, **options: Unpack[_options.Lint]) -> Report:
    """The lists in CI and build files, checked. With no path it reads the current folder."""
    return run("lint", paths, options)
