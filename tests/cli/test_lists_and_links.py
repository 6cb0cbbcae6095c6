"""Lists and links in the files, reports and sweeps of the command line."""

import csv
from pathlib import Path

import pytest

# After s steps, item i of agent a's `w` is 10 * a + i + s * gain[0].
COUNTERS = """
world.size = 10
parameters = { n = 3, gain = [1, 0, 0] }
measures = { usual = "mean(bird, w)", last = "step" }
[species.bird]
count = 2
vars.w = "[10 * id + i for i in range(n)]"
vars.table = "[[[id, 2 * i + j] for j in range(2)] for i in range(2)]"
when.set.w = "[w[i] + gain[0] for i in range(n)]"
"""
# In step s, agent s makes a link to each of its two nearest.
NETWORK = """
world = { size = 10, edges = "wrap" }
links.friend = { between = "person", load = "friends.csv", vars = { trust = 0.5, old = false } }
links.likes = { between = "person", directed = true }
[species.person]
count = 6
start.speed = 0.3
vars.past = "[0 for i in range(3)]"
sense = { near.nearest = 2, friends.link = "friend" }
when = [
  { if = "id == step", link = { by = "friend", to = "near", vars.trust = "distance" } },
  { if = "id == step", link = { by = "likes", to = "near" } },
  { set.past = "[count(friends) + uniform(0, 1) if i == 0 else past[i - 1] for i in range(3)]" },
]
"""


@pytest.fixture
def counters(cli):
    Path("counters.toml").write_text(COUNTERS)
    return "counters.toml"


@pytest.fixture
def network(cli):
    Path("network.toml").write_text(NETWORK)
    Path("friends.csv").write_text("source,target,trust,old\n4,1,0.25,true\n0,5,,\n")
    return "network.toml"


def rows_of(path):
    with Path(path).open() as file:
        return list(csv.DictReader(file))


def test_a_list_is_a_column_for_each_item(cli, counters):
    cli("run", counters, "--steps", 2, "--tracks", "t.csv", "--vars", "w,table_1_0,w_1", "--measures", "m.csv")
    assert list(rows_of("t.csv")[-1].items())[9:] == [
        ("w_0", "12"),
        ("w_1", "13"),
        ("w_2", "14"),
        ("table_1_0_x", "1"),
        ("table_1_0_y", "2"),
    ]
    assert [rows_of("m.csv")[-1][f"usual_{i}"] for i in range(3)] == ["7", "8", "9"]


def test_reports_give_lists_whole(cli, counters):
    summary = cli.json("run", counters, "--steps", 2)
    assert summary["parameters"] == {"n": 3, "gain": [1, 0, 0]}
    assert summary["measures"] == {"usual": [7, 8, 9], "last": 2}
    assert "bird.table (2 by 2 vectors)" in cli("check", counters).stdout
    assert "15, 16, ...] (1000 items)" in cli("run", counters, "--steps", 0, "--set", "n=1000").stdout


def test_tracks_with_lists_start_a_run(cli, counters):
    cli("run", counters, "--steps", 2, "--tracks", "t.csv", "--vars", "all")
    assert cli.json("run", counters, "--start", "t.csv", "--steps", 1)["measures"]["usual"] == [8, 9, 10]
    assert "'w_2' does not fit the list 'w'" in cli.refused("run", counters, "--start", "t.csv", "--set", "n=2")


def test_a_start_file_gives_all_of_a_list_or_none(cli, counters):
    Path("start.csv").write_text("x,y,w_0,w_1,w_2\n1,1,2,4,6\n2,2,,,\n")
    assert cli.json("run", counters, "--start", "start.csv", "--steps", 0)["measures"]["usual"] == [6, 7.5, 9]
    Path("start.csv").write_text("x,y,w_0,w_2\n1,1,2,6\n")
    message = cli.refused("run", counters, "--start", "start.csv")
    assert "start.csv:2" in message
    assert "'w_1' has none" in message


def test_a_sweep_has_the_columns_of_the_longest_list(cli, counters):
    sweep = ("sweep", counters, "--vary", "n=2,11,1", "--vary", "gain=[1,0,0],[5,0,0]", "--steps", 2, "--out", "s.csv")
    cli(*sweep, "--plot", "s.svg")
    rows = rows_of("s.csv")
    assert [name for name in rows[0] if name.startswith("usual")] == [f"usual_{i}" for i in range(11)]
    assert [row["usual_1"] for row in rows] == ["8", "16", "8", "16", "nan", "nan"]
    assert [row["usual_10"] for row in rows] == ["nan", "nan", "17", "25", "nan", "nan"]
    assert {row["last"] for row in rows} == {"2"}
    assert "has 6 of 6 runs already" in cli(*sweep).stderr


def test_links_are_written_as_an_edge_list_that_loads(cli, network):
    cli("run", network, "--steps", 0, "--links", "friend=first.csv", "--links", "likes=none.csv")
    assert Path("first.csv").read_text() == "source,target,trust,old\n0,5,0.5,0\n1,4,0.25,1\n"
    assert Path("none.csv").read_text() == "source,target\n"
    assert cli.json("run", network, "--steps", 6, "--links", "friend=later.csv")["links"]["likes"] == 12
    cli("run", network, "--steps", 0, "--set", "links.friend.load=later.csv", "--links", "friend=again.csv")
    assert Path("again.csv").read_text() == Path("later.csv").read_text()
    assert "friend: 2 links between person and person" in cli("check", network).stdout


def test_links_that_cannot_be_written_are_refused_before_any_file(cli, network):
    assert "--links friend=out.csv" in cli.refused("run", network, "--links", "out.csv", "--tracks", "t.csv")
    assert "'friend'" in cli.refused("run", network, "--links", "freind=out.csv")
    assert "no links" in cli.refused("run", "pond", "--links", "out.csv")
    cli.refused("run", network, "--links", "friend=friends.csv")
    assert sorted(path.name for path in Path().iterdir()) == ["friends.csv", "network.toml"]


def test_a_resumed_run_needs_no_edge_list(cli, network):
    def files(name):
        return "--tracks", f"{name}.csv", "--vars", "past"

    whole = cli.json("run", network, "--steps", 8, *files("whole"), "--links", "friend=whole-links.csv")
    cli("run", network, "--steps", 3, *files("parts"), "--checkpoint", "run.covey")
    Path("friends.csv").unlink()
    resumed = cli.json("resume", "run.covey", "--steps", 8, "--links", "friend=parts-links.csv")
    assert resumed["state_hash"] == whole["state_hash"]
    for ending in (".csv", "-links.csv"):
        assert Path(f"parts{ending}").read_text() == Path(f"whole{ending}").read_text()


def test_a_sweep_over_edge_lists_knows_when_one_has_changed(cli, network):
    Path("other.csv").write_text("0,1\n1,2\n2,3\n")
    sweep = ("sweep", network, "--set", "measures.ties=count(friend)", "--steps", 0, "--out", "s.csv")
    cli(*sweep, "--vary", "links.friend.load=friends.csv,other.csv")
    assert [row["ties"] for row in rows_of("s.csv")] == ["2", "3"]
    Path("other.csv").write_text("0,1\n")
    assert "another map" in cli.refused(*sweep, "--vary", "links.friend.load=friends.csv,other.csv")
