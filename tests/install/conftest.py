"""Builds Weft as a newcomer would, outside the checkout. The checkout's ccache makes that quick."""

import re
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

pytest.register_assert_rewrite("reader")

from blocks import ROOT  # noqa: E402
from reader import GETTING_STARTED, README, commands_of, follow, run, save_files  # noqa: E402


@dataclass(frozen=True)
class Products:
    installed: Path
    tarball: Path
    deb: Path


@pytest.fixture(scope="session")
def architectures():
    """Those of the checkout's build, so that the CUDA source is not compiled again either."""
    settings = (ROOT / "build/CMakeCache.txt").read_text()
    found = re.search(r"^CMAKE_CUDA_ARCHITECTURES:\w+=(.+)", settings, re.MULTILINE)
    return {"CUDAARCHS": found[1]} if found else {}


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """A git repository of the working tree as it now is, committed or not."""
    folder = tmp_path_factory.mktemp("repository")
    run("git init -q --bare -b main", folder)
    git = f"git --git-dir='{folder}' --work-tree=. -c user.name=test -c user.email="
    run(f"{git} add -- . ':!.*' && {git} -c commit.gpgsign=false commit -qm tree", ROOT)
    return folder


@pytest.fixture(scope="session")
def clone(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    run(f"git clone -q '{repository}' .", folder)
    return folder


@pytest.fixture(scope="session")
def readme_output(clone):
    """What the README's demo and its C program print, followed in the fresh clone."""
    save_files(README, clone)
    (first,) = commands_of(README)
    # The checkout runs the suites itself, so the clone need not build them again.
    demo = replace(first, text=re.sub(r"(?m)^\./run test\b.*\n", "", first.text))
    return follow([demo, *commands_of(README, "A program in C")], clone)


@pytest.fixture(scope="session")
def products(clone, readme_output, architectures, tmp_path_factory):
    """What the clone installs and packs. It is then deleted, so that nothing can lean on it."""
    folder = tmp_path_factory.mktemp("products")
    commands = commands_of(GETTING_STARTED, "Installing")
    follow(commands, clone, prefix=folder / "installed", environment=architectures)
    shutil.move(clone / "build/packages", folder)
    shutil.rmtree(clone)
    (tarball,), (deb,) = folder.glob("packages/*.tar.gz"), folder.glob("packages/*.deb")
    return Products(folder / "installed", tarball, deb)


@pytest.fixture(scope="session", params=["installed", "tarball", "deb"])
def prefix(request, products, tmp_path_factory):
    """An installation, in another place than the one it was made for."""
    folder = tmp_path_factory.mktemp(request.param)
    unpack = {
        "installed": f"mv '{products.installed}' moved",
        "tarball": f"tar xf '{products.tarball}' && mv weft-* moved",
        "deb": f"dpkg-deb -x '{products.deb}' . && mv usr moved",
    }
    run(unpack[request.param], folder)
    return folder / "moved"
