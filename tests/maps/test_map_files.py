"""Maps as files: where they may stand, and pictures of every kind."""

import json
import os
import shutil
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

import covey

SCENARIOS = Path(__file__).resolve().parents[2] / "scenarios"
GREYS = np.array([[0, 255, 0], [255, 255, 0]], np.uint8)


def write_model(name, size=(3, 2)):
    Path("model").mkdir(exist_ok=True)
    text = f"world.size = {list(size)}\n[species.patch]\ngrid = 1\nload.h = '{name}'\nvars.h = -1\n"
    Path("model/m.toml").write_text(text)
    return "model/m.toml"


def loaded_in_webassembly(name):
    """It has another decoder of PNG, and another iconv. Gives the values in order of cell, or the message."""
    script = """
        import { readFileSync as read } from "node:fs";
        const [library, model, name] = process.argv.slice(1);
        const { Simulation } = await (await import(library)).default();
        try {
          const run = new Simulation(read(model, "utf8"), { maps: { [name]: read(`model/${name}`) } });
          console.log(JSON.stringify([...run.read("patch", "h")]));
        } catch (error) {
          console.log(JSON.stringify(error.message));
        }"""
    command = [
        "node",
        "--input-type=module",
        "-e",
        script,
        SCENARIOS.parent / "dist/covey.mjs",
        write_model(name),
        name,
    ]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def loaded(name):
    """Top row first."""
    values = covey.Simulation(write_model(name))["patch"]["h"]
    if name.startswith("h."):
        assert loaded_in_webassembly(name) == values.ravel().tolist()
    return np.flipud(values).tolist()


@pytest.fixture(autouse=True)
def maps(cli):
    Path("model/maps").mkdir(parents=True)
    Path("model/maps/in.csv").write_text("1,2,3\n4,5,6\n")
    # Its folder's name starts as the scenario's does.
    Path("model-too").mkdir()
    Path("model-too/out.csv").write_text("private,2,3\n4,5,6\n")


@pytest.mark.parametrize("name", ["maps/in.csv", "./maps//in.csv", "maps\\in.csv", "maps/../maps/in.csv", "link.csv"])
def test_a_map_is_found_below_the_scenario(name):
    Path("model/link.csv").symlink_to("maps/in.csv")
    assert loaded(name) == [[1, 2, 3], [4, 5, 6]]


def test_a_scenario_may_be_named_from_anywhere(cli):
    Path("linked.toml").symlink_to(write_model("maps/in.csv"))
    Path("linked").symlink_to("model")
    hashes = {
        cli.json("run", path)["state_hash"] for path in ("linked.toml", "linked/m.toml", Path("model/m.toml").resolve())
    }
    assert hashes == {cli.json("run", "m.toml", cwd="model")["state_hash"]}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("../model-too/out.csv", "leads out of the folder"),
        ("maps/../../model-too/out.csv", "leads out of the folder"),
        ("..\\model-too\\out.csv", "leads out of the folder"),
        ("{here}/model-too/out.csv", "is an absolute path"),
        ("C:\\maps\\in.csv", "is an absolute path"),
        ("file-link.csv", "a link that leads out"),
        ("folder-link/out.csv", "a link that leads out"),
        ("maps", "is not a plain file"),
        ("pipe", "is not a plain file"),
        ("huge.csv", "is larger than the limit of 1024 MiB"),
        ("in.csv", "there is no file 'model/in.csv'"),
    ],
)
def test_any_other_name_is_refused(cli, name, cause):
    Path("model/file-link.csv").symlink_to("../model-too/out.csv")
    Path("model/folder-link").symlink_to("../model-too")
    os.mkfifo("model/pipe")
    with Path("model/huge.csv").open("w") as sparse:
        sparse.truncate(2**30 + 1)
    message = cli.refused("check", write_model(name.format(here=Path.cwd())), timeout=10)
    assert "model/m.toml:4:10: " in message
    assert cause in message
    assert "private" not in message


def test_a_text_has_no_folder_unless_it_is_given_one(monkeypatch):
    text = Path(write_model("maps/in.csv")).read_text()
    assert covey.Simulation(text, folder="model")["patch"]["h"].sum() == 21
    monkeypatch.chdir("model")
    with pytest.raises(covey.InputError, match="no folder to look in"):
        covey.Simulation(text)
    with pytest.raises(covey.InputError, match="there is no folder 'nowhere'"):
        covey.Simulation(text, folder="nowhere")


def test_a_bundled_map_stands_in_for_a_missing_file():
    model, name = write_model("maps/two-hills.csv", (50, 50)), "maps/two-hills.csv"
    hills = np.loadtxt(SCENARIOS / name, delimiter=",")
    assert np.array_equal(covey.Simulation(model)["patch"]["h"], np.flipud(hills))
    np.savetxt(f"model/{name}", hills + 1)
    assert np.array_equal(covey.Simulation(model)["patch"]["h"], np.flipud(hills) + 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_any_encoding(encoding):
    Path("model/h.csv").write_text("Höhe über Null\r\n1;2;3\r\n4;5;6\r\n", encoding)
    assert loaded("h.csv") == [[1, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA"])
def test_a_picture_has_the_same_values_however_it_is_stored(mode):
    Image.fromarray(GREYS).convert(mode).save("model/h.png")
    assert loaded("h.png") == GREYS.tolist()


def test_a_picture_keeps_its_sixteen_bits_whatever_its_gamma():
    heights, chunks = np.array([[0, 1, 256], [1234, 40000, 65535]], np.uint16), PngImagePlugin.PngInfo()
    chunks.add(b"gAMA", struct.pack(">I", 30000))
    Image.fromarray(heights).save("model/h.png", pnginfo=chunks)
    assert loaded("h.png") == heights.tolist()


def test_a_colour_counts_by_its_brightness_and_a_clear_pixel_has_no_data():
    pixels = [[[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]], [[9, 9, 9, 0], [9, 9, 9, 1], [77, 77, 77, 255]]]
    Image.fromarray(np.array(pixels, np.uint8)).save("model/h.png")
    assert loaded("h.png") == [[76.245, 149.685, 29.07], [-1, 9, 77]]
    Image.fromarray(GREYS).save("model/h.png", transparency=255)
    assert loaded("h.png") == [[0, -1, 0], [-1, -1, 0]]


def png_of(width, height, interlaced, rows):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, interlaced))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes(rows))) + chunk(b"IEND", b"")


def test_an_interlaced_picture():
    # Its passes hold the first pixel, the third, the second, and the second row. A zero starts each.
    Path("model/h.png").write_bytes(png_of(3, 2, 1, [0, 1, 0, 3, 0, 2, 0, 4, 5, 6]))
    assert loaded("h.png") == [[1, 2, 3], [4, 5, 6]]


def test_a_vast_or_damaged_picture_is_refused(cli):
    Path("model/h.png").write_bytes(png_of(10**9, 10**9, 0, [0]))
    assert "1000000000 rows, and the grid has 3 columns and 2 rows" in cli.refused("check", write_model("h.png"))
    assert "1000000000 rows, and the grid has 3 columns and 2 rows" in loaded_in_webassembly("h.png")
    for interlaced, rows in [(0, [0, 1, 2, 3]), (0, [0, 1, 2, 3, 0, 4, 5]), (1, [0, 1, 0, 3, 0, 2, 0, 4, 5])]:
        Path("model/h.png").write_bytes(png_of(3, 2, interlaced, rows))
        assert "model/h.png: this PNG is damaged" in cli.refused("check", write_model("h.png"))
        assert "h.png: this PNG is damaged" in loaded_in_webassembly("h.png")


@pytest.mark.parametrize("bits", [2, 4])
def test_a_palette_of_few_bits(bits):
    picture = Image.fromarray(np.array([[0, 1, 2], [3, 2, 1]], np.uint8))
    picture.putpalette([10] * 3 + [20] * 3 + [30] * 3 + [40] * 3)
    picture.save("model/h.png", bits=bits, transparency=2)
    assert loaded("h.png") == [[10, 20, -1], [40, -1, 20]]


def test_no_output_overwrites_a_map(cli):
    model = write_model("maps/in.csv")
    other = shutil.copy("model/maps/in.csv", "model/other.csv")
    assert "would overwrite a map" in cli.refused("run", model, "--measures", "model/maps/in.csv")
    vary = "species.patch.load.h=maps/in.csv,other.csv"
    assert "would overwrite a map" in cli.refused("sweep", model, "--vary", vary, "--out", other, "--overwrite")
    with pytest.raises(covey.InputError, match="would overwrite a map"):
        covey.sweep(model, out="model/maps/in.csv", overwrite=True)
    assert Path(other).read_text() == Path("model/maps/in.csv").read_text() == "1,2,3\n4,5,6\n"
