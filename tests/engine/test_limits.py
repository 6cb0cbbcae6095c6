"""Input past a limit is refused by the program itself within a second of its time and 1 GiB of memory."""

import resource
from pathlib import Path

import pytest

SPECIES = "[species.a]\ncount = 1\n"
DOUBLING = "".join(f"'f{i}(x)' = 'f{i + 1}(x) + f{i + 1}(x + 1)'\n" for i in range(60))
PAST_A_LIMIT = {
    "file": lambda: "#" * 50_000_000,
    "lists": lambda: "x = " + "[" * 4_000_000,
    "dotted key": lambda: "a." * 4_000_000 + "a = 1",
    "formula": lambda: SPECIES + "move.speed = '" + "1 + " * 2_000_000 + "1'",
    "functions": lambda: SPECIES + "move.speed = 'f0(id)'\n[functions]\n'f60(x)' = 'uniform(0, x)'\n" + DOUBLING,
    "species": lambda: "".join(f"[species.s{i}]\n" for i in range(100_000)),
    "rules": lambda: SPECIES + "[[species.a.when]]\ndie = true\n" * 100_000,
    "agents": lambda: "[species.a]\ncount = 1e12",
    "list": lambda: SPECIES + "vars.w = '[0 for i in range(1e12)]'",
    "list of lists": lambda: SPECIES + "vars.w = '[[[0 for i in range(99)] for j in range(99)] for k in range(99)]'",
    "loops": lambda: SPECIES + "vars.x = '" + "sum(" * 6 + "id" + " for i in range(1000))" * 6 + "'",
}


def cap_resources(seconds=2):
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    # Processor time, unlike the clock, hardly depends on what else runs. The second second allows for a slow machine.
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_is_refused_quickly_in_little_memory(cli, limit):
    Path("huge.toml").write_text(PAST_A_LIMIT[limit]())
    message = cli.refused("run", "huge.toml", preexec_fn=cap_resources)
    assert "huge.toml" in message
    assert "limit" in message or "max_agents" in message


@pytest.mark.parametrize("each", ["", ", vars.weight = 1"])
def test_links_that_outgrow_memory_stop_the_run(cli, each):
    Path("huge.toml").write_text(
        f"links.tie = {{ between = 'a'{each} }}\n"
        "species.a = { count = 20000, sense.all = {}, when = { link = { by = 'tie', to = 'all' } } }"
    )
    done = cli("run", "huge.toml", "--threads", "1", status=1, preexec_fn=lambda: cap_resources(seconds=10))
    assert "fewer links" in done.stderr


def test_lists_that_outgrow_memory_are_refused(cli):
    Path("huge.toml").write_text("species.a = { count = 100000, vars.w = '[id for i in range(10000)]' }")
    assert "not enough memory" in cli.refused("run", "huge.toml", preexec_fn=lambda: cap_resources(seconds=10))


def test_a_huge_formula_is_blamed_on_its_text(cli):
    Path("huge.toml").write_text(PAST_A_LIMIT["formula"]())
    message = cli.refused("run", "huge.toml")
    assert "bytes of text" in message
    assert "'like'" not in message
