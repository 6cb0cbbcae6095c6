"""Stepping, reading and changing a simulation from Python."""

import copy
import pickle
import subprocess
import sys
import threading
import tomllib
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import covey


def dots(edges="wrap", **keys):
    """Three resting agents at x = 0, 1, 2, which see what is within 1."""
    dot = {
        "count": 3,
        "start": {"position": "[id, 5]", "heading": [1, 0]},
        "vars": {"near": 0, "goal": [1, 2], "happy": "false", "friend": "nobody"},
        "sense": {"close": {"radius": 1}},
        "states": {"calm": {}, "alert": {}},
        "when": [
            {"set": {"near": "count(close)"}},
            {"if": "chance(0)", "send": {"event": "Wake", "to": "all", "value": 0}},
            {"event": "Wake", "set": {"goal": "[event.value, 0]"}, "goto": "alert"},
        ],
    }
    world = {"shape": "rectangle", "size": 10, "edges": edges}
    return covey.Simulation({"parameters": {"pace": 0}, "world": world, "species": {"dot": dot | keys}})


def test_a_name_a_path_a_text_and_a_dict_give_the_bits_of_the_command_line(cli):
    expected = cli.json("run", "food-chain", "--steps", 20, "--seed", 3, "--set", "run.dt=0.25")
    text = cli("show", "food-chain").stdout
    Path("mine.toml").write_text(text)
    for scenario in ("food-chain", "mine.toml", Path("mine.toml"), text, tomllib.loads(text)):
        sim = covey.Simulation(scenario, seed=np.int64(3), parameters={"run.dt": np.float64(0.25)})
        assert sim.step(20) == 20
        assert (sim.state_hash, sim.time, sim.seed) == (expected["state_hash"], 5, 3)
        assert (sim.counts, sim.parameters) == (expected["counts"], expected["parameters"])


def test_parameters_may_be_vectors_tables_formulas_and_words():
    changes = {"world.shape": "rectangle", "world.size": np.array([30, 20]), "bugs": "2 * frogs"}
    sim = covey.Simulation("pond", parameters=changes | {"species.frog.start": {"position": (1, 2), "speed": "1 + 2"}})
    assert (sim.world.size, sim.counts) == ((30, 20), {"frog": 1, "bug": 2})
    assert (sim["frog"].positions.tolist(), sim["frog"]["speed"].tolist()) == ([[1, 2]], [3])


def test_fields_come_in_order_of_id_with_their_own_types():
    sim = dots()
    sim.step()
    dot = sim["dot"]
    assert_array_equal(dot.ids, [0, 1, 2], strict=True)
    assert_array_equal(dot.positions, [[0.0, 5], [1, 5], [2, 5]], strict=True)
    assert_array_equal(dot["near"], [1.0, 2, 1], strict=True)
    assert_array_equal(dot["happy"], [False] * 3, strict=True)
    assert_array_equal(dot["friend"], [-1] * 3, strict=True)
    assert dot["state"].tolist() == ["calm"] * 3
    assert list(dot.variables) == ["near", "goal", "happy", "friend"]


def test_an_array_outlives_later_steps_and_the_simulation():
    sim = dots(move={"speed": 1})
    held = sim["dot"].positions
    sim["dot"].add(1000)
    sim.step(3)
    del sim
    assert held.tolist() == [[0, 5], [1, 5], [2, 5]]
    with pytest.raises(ValueError, match="read-only"):
        held[0] = 0


def test_a_written_position_is_wrapped_and_seen_by_the_senses():
    sim = dots()
    sim.step()
    sim["dot"].positions = np.array([[-0.5, 10, 5], [5, 5, 5]]).T
    assert sim["dot"].positions.tolist() == [[9.5, 5], [0, 5], [5, 5]]
    sim.step()
    assert sim["dot"]["near"].tolist() == [1, 1, 0]


def test_writes_take_a_value_for_each_agent_or_one_for_all():
    sim = dots()
    dot = sim["dot"]
    dot.velocities = [0, 2]
    dot.set([2, 0], "state", ["alert", "calm"])
    dot.set(1, "happy", True)
    sim.step()
    assert dot.positions.tolist() == [[0, 7], [1, 7], [2, 7]]
    assert (dot["state"].tolist(), dot["happy"].tolist()) == (["calm", "calm", "alert"], [False, True, False])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda sim: setattr(sim["dot"], "positions", [[1, 1], [2, 2], [11, 5]]), "outside"),
        (lambda sim: setattr(sim["dot"], "positions", [np.nan, 1]), "NaN"),
        (lambda sim: setattr(sim["dot"], "positions", np.zeros((2, 3))), r"shape \(3, 2\)"),
        (lambda sim: setattr(sim["dot"], "positions", "here"), "must be numbers"),
        (lambda sim: sim["dot"].set([7], "speed", 1), "7"),
        (lambda sim: sim["dot"].set([0], "state", "asleep"), "no state 'asleep'"),
        (lambda sim: sim["dot"].set([0], "naer", 1), "'near'"),
        (lambda sim: sim["dot"].remove([True, False, True]), "mask"),
        (lambda sim: sim["dot"].add(position=[[1, 1], [20, 1]]), "outside"),
        (lambda sim: sim["dot"].add(speed=1), "velocity"),
        (lambda sim: sim["dot"].add(10**9), "count must be"),
        (lambda sim: sim["dots"], "Choose from: dot"),
        (lambda sim: sim.parameters.__setitem__("paec", 1), "'pace'"),
        (lambda sim: sim.parameters.__setitem__("pace", [1, 2, 3]), "vector of 2"),
        (lambda sim: sim.send("Wkae"), "'Wake'"),
        (lambda sim: sim.step(-1), "whole number"),
        (lambda sim: sim.step(1.5), "whole number"),
        (lambda sim: sim.take_events(), "record_events"),
        (lambda sim: sim.record_events(["eaten"]), "Choose from: ate"),
    ],
)
def test_a_refused_change_changes_nothing(change, message):
    sim = dots(edges="reflect")
    before = sim.state_hash
    with pytest.raises(covey.InputError, match=message):
        change(sim)
    assert sim.state_hash == before


def test_agents_are_added_and_removed():
    sim = dots()
    dot = sim["dot"]
    assert dot.add(position=[[7, 7], [8, 8]], velocity=[1, 0], happy=[True, False], state="alert").tolist() == [3, 4]
    dot.remove([0, 2, 99])
    assert dot.add().tolist() == [5]
    sim.step()
    assert dot.ids.tolist() == [1, 3, 4, 5]
    assert dot.positions.tolist() == [[1, 5], [8, 7], [9, 8], [5, 5]]
    assert dot["happy"].tolist() == [False, True, False, False]
    dot.remove(dot.ids)
    assert (len(dot), dot.positions.shape, sim.step()) == (0, (0, 2), 1)


def test_a_parameter_acts_from_the_next_step():
    sim = dots(move={"speed": "pace"})
    sim.step()
    sim.parameters["pace"] = 2
    sim.step()
    assert (sim.parameters, sim["dot"].positions[:, 0].tolist()) == ({"pace": 2}, [2, 3, 4])


def test_events_are_sent_and_received():
    sim = dots()
    sim.record_events()
    sim.send("Wake", 9, to=[1])
    sim.step()
    assert sim["dot"]["goal"].tolist() == [[1, 2], [9, 0], [1, 2]]
    where = {"step": 1, "time": 1, "id": 1, "species": "dot", "x": 1, "y": 5}
    assert sim.take_events() == [where | {"event": "state", "from": "calm", "to": "alert"}]
    assert sim.take_events() == []
    sim.send("Wake", to="dot")
    sim.step()
    assert [event["id"] for event in sim.take_events()] == [0, 2]


@pytest.mark.parametrize("twin_of", [covey.Simulation.copy, copy.deepcopy, lambda sim: pickle.loads(pickle.dumps(sim))])
def test_a_copy_goes_on_alike_and_apart(busy, twin_of):
    sim = covey.Simulation(busy)
    sim.step(15)
    twin = twin_of(sim)
    twin.step(20)
    assert sim.steps_done == 15
    sim.step(20)
    assert twin.state_hash == sim.state_hash


def test_checkpoints_pass_between_python_and_the_command_line(cli, busy):
    sim = covey.Simulation(busy)
    sim.step(10)
    sim.save("a")
    cli("resume", "a", "--steps", 20, "--checkpoint", "b")
    sim = covey.Simulation.load("b")
    sim.step(10)
    assert sim.state_hash == cli.json("run", busy, "--steps", 30)["state_hash"]


def test_errors_are_typed_and_carry_the_messages_of_the_command_line(cli):
    Path("bad.toml").write_text('world.shape = "plane"\n[species.a]\ncuont = 3\n')
    with pytest.raises(covey.InputError) as caught:
        covey.Simulation("bad.toml")
    error = pickle.loads(pickle.dumps(caught.value))
    assert f"{error}\n" == cli.refused("run", "bad.toml")
    assert (error.file, error.line, error.column) == ("bad.toml", 3, 1)

    with pytest.raises(covey.RunError) as caught:
        covey.Simulation("pond", parameters={"species.frog.move.speed": "1 / step"}).step()
    assert f"covey: {caught.value}\n" == cli("run", "pond", "--set=species.frog.move.speed=1 / step", status=1).stderr


def test_a_likely_slip_is_a_warning_at_the_callers_line():
    with pytest.warns(covey.CoveyWarning, match="asleep") as caught:
        dots(states={"calm": {}, "alert": {}, "asleep": {}})
    assert caught[0].filename == __file__


def test_ctrl_c_stops_between_steps(ctrl_c_soon):
    sim = covey.Simulation("boids")
    with pytest.raises(KeyboardInterrupt):
        ctrl_c_soon()
        sim.step(10**12)
    unbroken = covey.Simulation("boids")
    unbroken.step(sim.steps_done + 1)
    sim.step()
    assert sim.state_hash == unbroken.state_hash


def test_threads_may_share_a_simulation(busy):
    shared, alone = covey.Simulation(busy), covey.Simulation(busy)

    def work():
        for _ in range(50):
            shared.step()
            assert shared["mouse"].positions.shape[1] == 2

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    alone.step(200)
    assert shared.state_hash == alone.state_hash


def test_python_runs_while_a_step_does():
    """With no forced switches, the other thread can run only where covey lets go of the GIL."""
    sim, go, seen = covey.Simulation("boids", parameters={"birds": 5000}, threads=1), threading.Event(), []
    other = threading.Thread(target=lambda: seen.append(go.wait()))
    other.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        go.set()
        for _ in range(5000):
            if not seen:
                sim.step(progress=False)
        assert seen
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_long_work_shows_progress(capsys):
    covey.Simulation("boids").step(7, progress=True)
    assert "/7" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("first", "given", "heard"),
    [("nobody", (0,), 0), ("nobody", (1,), 1), ("nobody", (), -1), ("[1, 1]", (0,), [0, 0]), ("7", (), 0)],
)
def test_an_event_carries_the_value_given_even_agent_0(first, given, heard):
    sim = covey.Simulation(f"""
        [species.ant]
        count = 2
        vars.heard = "{first}"
        when = [
          {{ if = "step == 99", send = {{ event = "Follow", value = "heard" }} }},
          {{ event = "Follow", set = {{ heard = "event.value" }} }},
        ]
    """)
    sim.send("Follow", *given)
    sim.step()
    assert sim["ant"]["heard"].tolist() == [heard, heard]


@pytest.mark.parametrize("work", ["sim.step()", "sim.step(10**9)", "sim.animate(10**6)"])
def test_python_exits_well_while_a_daemon_thread_steps(work):
    script = f"""if True:
        import sys, threading, time, covey
        sim, begun = covey.Simulation("boids", parameters={{"birds": 50}}), threading.Event()

        def keep_working():
            begun.set()
            while True:
                {work}

        class SlowToGo:
            def __del__(self, sleep=time.sleep):
                sleep(0.3)

        # It holds the interpreter in its exit until the thread has asked for the GIL.
        sys.slow = SlowToGo()
        threading.Thread(target=keep_working, daemon=True).start()
        begun.wait()
        time.sleep(0.1)
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120, check=False)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_package_and_the_engine_have_one_limit_on_threads():
    assert covey.Simulation("boids", parameters={"birds": 3}, threads=4096).step() == 1
    with pytest.raises(covey.InputError, match="from 0 to 4096"):
        covey.Simulation("boids", threads=4097)
