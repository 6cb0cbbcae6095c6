"""`covey render`, from outside."""

import gzip
import json
import os
import shutil
import signal
import struct
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread

MARKUP = "</script><img src=x onerror=alert(1)> & <!-- ]]>"
SMALL = ("--size", "160x120")


def probe(name):
    entries = "stream=codec_name,width,height,nb_read_frames,pix_fmt,r_frame_rate"
    command = ["ffprobe", "-v", "error", "-count_frames", "-show_entries", entries, "-of", "json", f"file:{name}"]
    return json.loads(subprocess.check_output(command))["streams"][0]


def frames_of(name):
    """The pixels of a film of the small size, by frame, row, column and colour."""
    command = ["ffmpeg", "-v", "error", "-i", name, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    return np.frombuffer(subprocess.check_output(command), np.uint8).reshape(-1, 120, 160, 3).astype(int)


def files_here():
    return [path.name for path in Path().iterdir()]


def replay_data(name):
    return json.loads(Path(name).read_text().split('id="replay">')[1].split("</script>")[0])


def test_a_picture_has_the_size_asked_for_and_is_the_same_on_any_threads(cli):
    for threads in (1, 2):
        cli("render", "boids", "--steps", 5, "--size", "321x200", "--threads", threads, "--out", f"{threads}.PNG")
    picture = Path("1.PNG").read_bytes()
    assert picture[1:4] == b"PNG"
    assert struct.unpack(">II", picture[16:24]) == (321, 200)
    assert picture == Path("2.PNG").read_bytes()


@pytest.mark.parametrize("option", [("--theme", "light"), ("--color", "speed"), ("--no-trails",), ("--no-caption",)])
def test_each_option_changes_the_picture(cli, option):
    cli("render", "food-chain", "--steps", 10, *SMALL, "--out", "plain.png")
    cli("render", "food-chain", "--steps", 10, *SMALL, *option, "--out", "other.png")
    assert Path("plain.png").read_bytes() != Path("other.png").read_bytes()


def test_rendering_changes_no_result_and_writes_what_run_writes(cli):
    ran = cli.json("run", "pond", "--steps", 40, "--events", "a.jsonl")
    drawn = cli.json("render", "pond", "--steps", 40, "--events", "b.jsonl", "--out", "pond.html")
    assert drawn["state_hash"] == ran["state_hash"]
    assert Path("a.jsonl").read_text() == Path("b.jsonl").read_text()


def test_a_title_stays_text(cli):
    Path("odd.toml").write_text(f"title = '{MARKUP}'\n[species.bird]\ncount = 3\n")
    cli("render", "odd.toml", "--steps", 1, "--out", "odd.svg")
    cli("render", "odd.toml", "--steps", 1, "--out", "odd.html")
    tags = {node.tag.split("}")[1] for node in ElementTree.parse("odd.svg").iter()}
    assert "path" in tags
    assert not tags & {"img", "script"}
    assert replay_data("odd.html")["world"]["title"] == MARKUP
    assert "<img src=x" not in Path("odd.html").read_text()


def test_a_replay_has_the_frames_asked_for_and_no_path(cli, tmp_path):
    Path("mine.toml").write_text("[species.bird]\ncount = 3\n")
    cli("render", tmp_path / "mine.toml", "--from", 4, "--steps", 25, "--every", 10, "--out", "r.html")
    assert replay_data("r.html")["world"]["steps"] == [4, 14, 24, 25]
    assert str(tmp_path) not in Path("r.html").read_text()


@pytest.mark.parametrize(("name", "codec"), [("a:b c.gif", "gif"), ("-x;$HOME %d.mp4", "h264")])
def test_a_film_has_a_frame_for_each_step_whatever_its_name(cli, name, codec):
    cli("render", "boids", "--steps", 9, "--every", 1, "--size", "161x120", "--frame-rate", 10, f"--out={name}")
    stream = probe(name)
    assert (stream["codec_name"], stream["nb_read_frames"], stream["r_frame_rate"]) == (codec, "10", "10/1")
    assert stream["width"] == (161 if codec == "gif" else 162)
    assert files_here() == [name]


def test_a_gif_has_a_colour_that_one_agent_takes_late(cli):
    Path("late.toml").write_text("""
        world = { size = 40, edges = "wrap" }
        [species.a]
        count = 20
        start = { speed = 0.3, size = 2 }
        states = { calm = { color = "#4477aa" }, alarmed = { color = "#ff2020" } }
        when = [{ if = "id == 19 and step == 80", goto = "alarmed" }]
    """)
    cli("render", "late.toml", "--steps", 82, "--every", 1, "--no-caption", *SMALL, "--out", "late.gif")
    frames = frames_of("late.gif")
    red = ((frames[..., 0] > 230) & (frames[..., 1:].max(axis=3) < 130)).any(axis=(1, 2))
    assert red.tolist() == [False] * 81 + [True] * 2


def test_an_ffmpeg_without_h264_is_named_before_the_run(cli, tmp_path):
    # As such a build does, it takes MPEG-4 Part 2 unless H.264 is asked for.
    Path("ffmpeg").write_text(f"""#!/bin/bash
        [[ "$*" == *264* ]] && exit 1
        exec {shutil.which("ffmpeg")} "${{@:1:$#-1}}" -c:v mpeg4 "${{@: -1}}"
    """)
    Path("ffmpeg").chmod(0o755)
    film = ("render", "boids", "--steps", 2, *SMALL, "--measures", "m.csv", "--out", "f.mp4")
    assert "H.264" in cli(*film, status=1, env={"PATH": str(tmp_path)}).stderr
    assert files_here() == ["ffmpeg"]


def test_without_ffmpeg_the_message_says_what_to_do(cli, tmp_path):
    message = cli("render", "boids", "--out", "f.mp4", status=1, env={"PATH": str(tmp_path)}).stderr
    assert "ffmpeg, which is not on the PATH" in message
    assert files_here() == []


@pytest.mark.parametrize("name", ["f.mp4", "f.gif"])
def test_a_failing_ffmpeg_leaves_the_old_film(cli, tmp_path, name):
    Path("ffmpeg").write_text("#!/bin/sh\nexit 1\n")
    Path("ffmpeg").chmod(0o755)
    Path(name).write_text("old")
    assert "ffmpeg failed" in cli("render", "boids", "--out", name, status=1, env={"PATH": str(tmp_path)}).stderr
    assert Path(name).read_text() == "old"


def test_ctrl_c_leaves_a_film_that_plays(cli):
    command = cli.command("render", "boids", "--steps", "1e9", "--every", 1, *SMALL, "--out", "f.mp4")
    with subprocess.Popen(command, start_new_session=True, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not list(Path().glob("*.part")):
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGINT)
    assert process.returncode == 130
    assert int(probe("f.mp4")["nb_read_frames"]) > 0


@pytest.mark.parametrize("shape", ["circle", "plane", "box", "sphere", "space"])
@pytest.mark.parametrize("count", [0, 1])
def test_any_world_can_be_drawn_even_when_empty(cli, shape, count):
    Path("w.toml").write_text(f"[world]\nshape = '{shape}'\n[species.bird]\ncount = {count}\nstart.speed = 1\n")
    cli("render", "w.toml", "--steps", 3, *SMALL, "--out", "w.svg")
    assert "nan" not in Path("w.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--out", "f.jpg"), "must end in .png"),
        (("--out", "missing/f.png"), "missing"),
        (("--out", "f.png", "--size", "100000x100"), "8192"),
        (("--out", "f.png", "--size", "big"), "1920x1080"),
        (("--out", "f.png", "--color", "sped"), "Did you mean 'speed'?"),
        (("--out", "f.gif", "--from", 11, "--steps", 10), "after the last step"),
        (("--out", "f.gif", "--steps", 5, "--frame-rate", 51), "at most 50 frames a second"),
        (("--out", "f.png", "birds=3"), "needs its own flag"),
        (("--out", "f.png", "--wrap", 5), "need a recording"),
    ],
)
def test_refusals_name_the_cause_and_write_nothing(cli, arguments, message):
    assert message in cli.refused("render", "boids", *arguments).replace(",", "")
    assert files_here() == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--set species.dot.count=200001 --steps 1 --out f.svg", "up to 200000 agents, and there are 200001"),
        # 1,001 frames of 9,980 agents and a header that counts as 20.
        ("--set species.dot.count=9980 --steps 1000 --every 1 --out f.html", "would have 10010000"),
    ],
)
def test_a_run_that_is_sure_to_pass_a_limit_is_not_begun(cli, options, message):
    Path("dots.toml").write_text("species.dot.count = 1")
    assert message in cli.refused("render", "dots.toml", "--measures", "m.csv", *options.split())
    assert files_here() == ["dots.toml"]


@pytest.mark.parametrize(
    ("way_out", "name"),
    [
        ("species.dot.when = [{ if = 'id > 0', die = true }]", "f.svg"),
        ("at = [{ step = 1, remove = { species = 'dot', where = 'id > 0' } }]", "f.svg"),
        ("world.edges = 'escape'\nspecies.dot.start.speed = 1e6", "f.svg"),
        ("run.until = 'step >= 1'", "f.html"),
    ],
)
def test_a_run_that_may_come_within_a_limit_gets_a_warning(cli, way_out, name):
    Path("dots.toml").write_text(f"species.dot.count = 200001\n{way_out}")
    assert "warning: unless the run" in cli("render", "dots.toml", "--steps", 60, "--every", 1, "--out", name).stderr
    assert Path(name).exists()


@pytest.mark.parametrize("command", ["render --out p.png", "run --plot p.png", "sweep --out t.csv --plot p.svg"])
def test_a_title_that_the_font_cannot_draw_gets_a_warning(cli, command):
    def stderr_with(title):
        return cli(*command.split(), "boids", "--steps", 1, "--set", f"title={title}").stderr

    # No text font has this character, which is for private use.
    assert "font lacks '\U0010fffd'," in stderr_with("Vögel \U0010fffd\U0010fffd")
    Path("t.csv").unlink(missing_ok=True)
    assert "warning" not in stderr_with("Vögel")


@pytest.mark.parametrize("flag", ["--every", "--from", "--frame-rate"])
def test_a_flag_for_films_gets_a_warning_on_a_picture(cli, flag):
    assert f"{flag} has no effect" in cli("render", "boids", "--steps", 2, flag, 2, *SMALL, "--out", "p.png").stderr
    assert "warning" not in cli("render", "boids", "--steps", 2, flag, 2, *SMALL, "--out", "p.gif").stderr


@pytest.fixture
def two_fish(cli):
    """A file for each. In frames 10 to 20 one swims from x = 0 to 100, and the other rests at x = 50, 60 above it."""
    rows = {"a": [f"{10 + n},1,{10 * n},0" for n in range(11)], "b": [f"{10 + n},2,50,60" for n in range(11)]}
    for name, lines in rows.items():
        Path(f"{name}.csv.gz").write_bytes(gzip.compress("\n".join(["frame,id,x,y", *lines]).encode()))
    return "a.csv.gz", "b.csv.gz"


def test_a_picture_of_a_recording_shows_the_frame_asked_for(cli, two_fish):
    def swimmer_from_rester(*options):
        cli("render", *two_fish, *options, "--no-caption", "--no-trails", "--size", "400x300", "--out", "p.png")
        rows, columns = np.nonzero(imread("p.png")[:, :, :3].max(axis=2) > 0.45)
        low = rows > 150
        return (columns[low].mean() - columns[~low].mean()) / (rows[low].mean() - rows[~low].mean()) * 60

    assert swimmer_from_rester() == pytest.approx(50, abs=2)
    assert swimmer_from_rester("--steps", 12) == pytest.approx(-30, abs=2)


def test_a_film_or_replay_of_a_recording_has_the_frames_asked_for(cli, two_fish):
    for name in ("r.html", "r.gif"):
        cli("render", *two_fish, "--from", 11, "--every", 4, *SMALL, "--out", name)
    assert replay_data("r.html")["world"]["steps"] == [11, 15, 19, 20]
    assert len(frames_of("r.gif")) == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [("--from 21", "are 10 to 20"), ("--seed 1", "for scenarios"), ("--tracks t.csv", "for scenarios")],
)
def test_flags_that_do_not_suit_a_recording_are_refused(cli, two_fish, options, message):
    assert message in cli.refused("render", *two_fish, *options.split(), "--out", "r.html")
    assert sorted(files_here()) == list(two_fish)


@pytest.mark.parametrize("name", ["model.txt", "model.cfg", "model"])
def test_a_scenario_need_not_end_in_toml(cli, name):
    Path(name).write_text("# x,y\n\ntitle = 'Mine'\nspecies.bird.count = 3\n")
    cli("render", name, "--steps", 1, "--out", "r.html")
    assert replay_data("r.html")["world"]["title"] == "Mine"
