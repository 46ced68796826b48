"""Copies of ArchPolicy's sources, as a user would have them."""

import shutil

from support import ROOT, program, run


def copy_sources(destination):
    ignored = shutil.ignore_patterns(".git", "__pycache__", ".ruff_cache")

    def ignore(folder, names):
        built = [n for n in names if folder == str(ROOT) and n.startswith(("build", "dist"))]
        return [*built, *ignored(folder, names)]

    return shutil.copytree(ROOT, destination, ignore=ignore, symlinks=True)


def git_url(destination):
    """The URL of a new repository that holds the working tree, on the branch main."""
    copy_sources(destination)
    git = [program("git"), "-C", destination, "-c", "user.name=test", "-c", "user.email=test"]
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--message=Sources")
    return destination.as_uri()
