"""How the folder `made` was made. It runs only with release 0.1.0: make.py BUILD_FOLDER."""

import json
import os
import pickle
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

BUILD = Path(sys.argv[1]).resolve()
sys.path.insert(0, str(BUILD / "python"))

import covey  # noqa: E402

assert covey.__version__ == "0.1.0"
HERE = Path(__file__).resolve().parent
STEPS = {"reef": 12, "globe": 4, "heath": 5, "arena": 5, "tank": 5, "void": 5, "friction": 1200}
FURTHER = 3
FILES = ["--tracks", "tracks.csv", "--measures", "measures.csv", "--events", "events.jsonl"]


def command(*arguments, cwd="."):
    return subprocess.run([BUILD / "covey", *map(str, arguments)], cwd=cwd, check=True, capture_output=True).stdout


def checkpoints():
    """`stopped` holds a checkpoint and its files; `unbroken` the files of a run that went three steps further."""
    for name, steps in STEPS.items():
        run = ["run", f"{name}.toml", "--seed", 3, "--set", "title=Kept", "--vars", "all", *FILES, "--json"]
        run += ["--every", 1200 if name == "friction" else 4]
        for part, more in (("stopped", [steps, "--checkpoint", "run.covey"]), ("unbroken", [steps + FURTHER])):
            folder = Path("checkpoints", name, part)
            folder.mkdir(parents=True)
            copy = Path(shutil.copy(HERE / "scenarios" / f"{name}.toml", folder))
            (folder / "summary.json").write_bytes(command(*run, "--steps", *more, cwd=folder))
            copy.unlink()


def pickles():
    Path("pickles").mkdir()
    for name in ("reef", "globe", "friction"):
        sim = covey.Simulation((HERE / "scenarios" / f"{name}.toml").read_text(), 5, {"run.steps": 2000}, threads=1)
        sim.step(STEPS[name])
        if name == "reef":
            sim.parameters["hungry"] = False
            sim["fish"].add(position=[[20, 15]], state="hide", energy=9)
            sim["weed"].remove(sim["weed"].ids[:1])
            sim.send("Tide", 2.5, to="fish", origin=[1, 2])
        sim.record_events()
        Path(f"pickles/{name}.pickle").write_bytes(pickle.dumps(sim))
        sim.save(f"pickles/{name}.covey")
        Path(f"pickles/{name}.hash").write_text(sim.state_hash)
        run = sim.run(FURTHER, every=FURTHER, variables="all")
        if name == "reef":
            Path("pickles/run.pickle").write_bytes(pickle.dumps(run))
        run.tracks.to_csv(f"pickles/{name}.csv", index=False)


def stirring():
    arguments = [BUILD / "covey", "view", "pond", "--set", "bugs=12", "--no-browser"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        address, token = server.stdout.readline().strip().split("/#token=")

        def ask(path, **order):
            body = json.dumps(order).encode() if order else None
            request = urllib.request.Request(f"{address}/api/{path}", body, {"X-Covey-Token": token})
            return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).read()

        ask("command", do="pause")
        ask("command", do="reset", seed="9")
        for order in (
            {"do": "set", "name": "frog_vision", "value": 30},
            {"do": "add", "species": 1, "positions": [[40, 40], [61.5, 47.25]]},
            {"do": "remove", "ids": [2, 5]},
            {"do": "drag", "id": 3, "position": [30, 60]},
            {"do": "steer", "id": 0, "position": [70, 40]},
            {"do": "release"},
        ):
            ask("command", **order)
            ask("command", do="step")
        Path("stirring.toml").write_bytes(ask("stirred.toml"))
        server.terminate()
    command("run", "stirring.toml", "--tracks", "stirring.csv", "--every", 100)


def draws():
    Path("draws").mkdir()
    rock = "world.obstacles=[{ ball = { center = [50, 50], radius = 45 } }]"
    worlds = {shape: [f"world.shape={shape}"] for shape in ("rectangle", "circle", "plane", "box", "sphere", "space")}
    worlds["rock"] = [rock, "at.0.add.position=around([5, 5], 1)", "measures.somewhere=0"]
    for name, settings in worlds.items():
        files = ["--tracks", f"draws/{name}-tracks.csv", "--measures", f"draws/{name}-measures.csv"]
        flags = ["--steps", "2", "--vars", "all,size", *(f"--set={each}" for each in settings)]
        command("run", HERE / "scenarios/draws.toml", *flags, *files)
        Path(f"draws/{name}.json").write_text(json.dumps(flags) + "\n")


def sweep():
    """Half of a sweep's table, with its record, and the whole."""
    Path("sweep").mkdir()
    for name, more in (("half.csv", ["--shard", "0/2"]), ("whole.csv", [])):
        flags = ["--vary", "vision=6,8", "--replicates", 2, "--steps", 4, "--average-last", 2, "--out", name]
        command("sweep", HERE / "scenarios/reef.toml", *flags, *more, cwd="sweep")


(HERE / "made").mkdir()
os.chdir(HERE / "made")
for part in (checkpoints, pickles, stirring, draws, sweep):
    part()
