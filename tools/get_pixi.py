"""Installs pixi into a folder with nothing but Python. Usage: get_pixi.py FOLDER

pixi comes from conda-forge, through py-rattler, its makers' library on PyPI.
"""

import asyncio
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PIXI = "pixi 0.69.*"
RATTLER = "py-rattler>=0.15,<1"


def _pip(scratch: Path) -> list[str]:
    if not subprocess.run([sys.executable, "-m", "pip", "-V"], capture_output=True).returncode:
        return [sys.executable, "-m", "pip"]
    made = subprocess.run([sys.executable, "-m", "venv", scratch / "venv"], capture_output=True)
    if not made.returncode:
        return [str(scratch / "venv" / "bin" / "python"), "-m", "pip"]
    return [sys.executable, str(_download_pip(scratch) / "pip")]


def _download_pip(scratch: Path) -> Path:
    """Debian's and Ubuntu's python3 come with neither pip nor venv. pip runs from its wheel."""
    import os
    import re
    from urllib.parse import urljoin
    from urllib.request import urlopen

    index = os.environ.get("PIP_INDEX_URL", "https://pypi.org/simple").rstrip("/") + "/pip/"
    with urlopen(index, timeout=60) as page:
        links = re.findall(r'href="([^"]*pip-25\.0\.1-py3-none-any\.whl)', page.read().decode())
    if not links:
        raise OSError(f"{index} lists no pip 25.0.1")
    with urlopen(urljoin(index, links[0]), timeout=60) as download:
        (scratch / "pip.whl").write_bytes(download.read())
    return scratch / "pip.whl"


async def _install(folder: Path) -> None:
    import rattler

    machine = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], [PIXI], virtual_packages=machine)
    await rattler.install(packages, target_prefix=folder, show_progress=False)


def main(folder: Path) -> None:
    # Whatever is there was left by an install that broke off.
    shutil.rmtree(folder, ignore_errors=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        options = ["--quiet", "--disable-pip-version-check", "--target", str(scratch / "lib")]
        subprocess.run([*_pip(scratch), "install", *options, RATTLER], check=True)
        sys.path.insert(0, str(scratch / "lib"))
        asyncio.run(_install(folder))


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]).resolve())
    except Exception as error:  # rattler's errors share no base class.
        sys.exit(f"{type(error).__name__}: {error}")
