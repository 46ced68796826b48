"""The keywords of each function. Each is an option of its command, with _ for -."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TypedDict, Union

Path = Union[str, os.PathLike[str]]
Words = Union[str, Iterable[str]]
Paths = Union[Path, Iterable[Path]]


class Common(TypedDict, total=False):
    gpus: Words | None
    closed: bool
    min: str | None
    platform: str | None
    driver: str | int | None
    cuda: str | None
    nvcc: Path | None
    strict: bool
    allow: Words
    config: Path | None
    no_config: bool


class Fleet(Common, total=False):
    optional_gpus: Words


class Needs(Fleet, total=False):
    clang: Path | None
    feature: str | None
    sources: Paths
    sources_from: Path | None
    include_dir: Paths
    define: Words
    requires: Words
    also: str | None


class Suggest(Needs, total=False):
    fallback: str | None
    targets: Words | None


class Check(Needs, total=False):
    dialect: str | None
    flags: str | None
    builder: bool


class Diff(Fleet, total=False):
    dialect: str | None
    kernels: bool
    restricted: Words
    exclude: Words
    jobs: int | None
    details: bool


class Inspect(Diff, total=False):
    clang: Path | None
    expect: str | None
    at_least: str | None
    builder: bool
    commands: Paths
    kernel: str | None


class Lint(Common, total=False):
    fix: bool
    verbose: bool
