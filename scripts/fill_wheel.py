"""Copies into an unpacked wheel the libraries that it needs, a font, and their licences. scripts/packages calls this.

`auditwheel repair` would leave X11, Expat and zlib to the system, and a cluster's nodes may lack them.
"""

import argparse
import json
import shutil
import subprocess
from pathlib import Path

# Python may have loaded the system's copies already, and a second copy in one process can crash it.
LEFT_TO_THE_SYSTEM = {"libstdc++.so.6", "libgcc_s.so.1"}
# The conda packages whose code is compiled into covey's own files.
COMPILED_IN = {
    "cli11",
    "fast_float",
    "fmt",
    "libboost-headers",
    "libhwy",
    "nlohmann_json",
    "tomlplusplus",
    "xbyak",
    "xxhash",
}
# conda-forge keeps this library's licence in another package.
LICENCE_HOLDERS = {"libfreetype6": "freetype"}


def patchelf(*arguments: str | Path) -> str:
    return subprocess.check_output(["patchelf", *arguments], text=True)


def bundle_needs(binary: Path, prefix: Path, folder: Path) -> set[Path]:
    """Makes a binary load its libraries from `folder`, and copies them there from `prefix`. Returns the originals."""
    originals = set()
    for name in patchelf("--print-needed", binary).split():
        original = prefix / "lib" / name
        # glibc's libraries are not in that folder.
        if name in LEFT_TO_THE_SYSTEM or not original.exists():
            continue
        # Under its usual name, the library could be taken for another version that Python has loaded.
        copy = folder / name.replace(".so", "-covey.so")
        patchelf("--replace-needed", name, copy.name, binary)
        if not copy.exists():
            shutil.copy(original, copy)
            patchelf("--set-soname", copy.name, copy)
            originals |= {original.resolve()} | bundle_needs(copy, prefix, folder)
    to_root = "../" * len(binary.parent.relative_to(folder.parent).parts)
    patchelf("--force-rpath", "--set-rpath", f"$ORIGIN/{to_root}{folder.name}", binary)
    return originals


def copy_licences(libraries: set[Path], prefix: Path, folder: Path) -> None:
    records = [json.loads(path.read_text()) for path in (prefix / "conda-meta").glob("*.json")]
    owners = {prefix / file: record["name"] for record in records for file in record["files"]}
    downloads = {record["name"]: Path(record["link"]["source"]) for record in records}
    for package in COMPILED_IN | {owners[library] for library in libraries}:
        shutil.copytree(downloads[LICENCE_HOLDERS.get(package, package)] / "info/licenses", folder / package)
    shutil.copytree(prefix / "share/licenses/libstdc++", folder / "libstdc++")


def copy_font(folder: Path, licences: Path) -> None:
    folder.mkdir()
    shutil.copy(Path(__file__).with_name("wheel-fonts.conf"), folder / "fonts.conf")
    for name in ["DejaVuSans.ttf", "DejaVuSans-Bold.ttf"]:
        shutil.copy(Path("/usr/share/fonts/truetype/dejavu", name), folder)
    (licences / "dejavu").mkdir()
    shutil.copy("/usr/share/doc/fonts-dejavu-core/copyright", licences / "dejavu")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path, help="the folder of the unpacked wheel")
    parser.add_argument("prefix", type=Path, help="the conda environment that built it")
    arguments = parser.parse_args()
    wheel, prefix = arguments.wheel, arguments.prefix.resolve()

    [module] = wheel.glob("covey/_core*.so")
    [licences] = wheel.glob("*.dist-info/licenses")
    folder = wheel / "covey.libs"
    folder.mkdir()
    libraries = bundle_needs(wheel / "covey/bin/covey", prefix, folder) | bundle_needs(module, prefix, folder)
    copy_licences(libraries, prefix, licences)
    copy_font(wheel / "covey/fonts", licences)


if __name__ == "__main__":
    main()
