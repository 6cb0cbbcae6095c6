"""Joining the parts of a sweep, some of which may be cut short or made with other options."""

import shutil
from pathlib import Path

import pytest

# A scenario, and the three shards of SWEEP as release 0.1.0 wrote them.
RELEASED = Path(__file__).parent / "shards-0.1.0"
PACES = [0, 0, 0, 1.25, 2.25, 3.25, 4.25, 5.25, 6.25]
SWEEP = ["sweep", "walker.toml", "--vary", f"pace={','.join(map(str, PACES))}"]


@pytest.fixture(autouse=True)
def scenario(cli):
    shutil.copy(RELEASED / "walker.toml", ".")


def make_parts(cli, sweep=SWEEP, odd_one=None):
    for part in range(3):
        more = ["--average-last", 4] if part == odd_one else []
        cli(*sweep, *more, "--shard", f"{part}/3", "--out", f"part-{part}.csv", "--overwrite")


def join(headers=True):
    """As `cat` would, or as `awk` would if told to keep only the first header."""
    parts = [Path(f"part-{part}.csv").read_text().splitlines() for part in range(3)]
    lines = parts[0] + [line for part in parts[1:] for line in part[0 if headers else 1 :]]
    Path("joined.csv").write_text("\n".join(lines) + "\n")


def drop_records():
    for record in Path().glob("part-*.sweep"):
        record.unlink()


def reached(name="joined.csv"):
    return [float(line.split(",")[-1]) for line in Path(name).read_text().splitlines()[1:]]


def refusal(cli, sweep=SWEEP):
    before = Path("joined.csv").read_bytes()
    message = cli.refused(*sweep, "--out", "joined.csv")
    assert Path("joined.csv").read_bytes() == before
    return message


@pytest.mark.parametrize("headers", [True, False])
@pytest.mark.parametrize("records", [True, False])
@pytest.mark.parametrize("odd_one", [0, 1])
def test_a_shard_made_with_other_options_is_refused(cli, odd_one, records, headers):
    make_parts(cli, odd_one=odd_one)
    if not records:
        drop_records()
    join(headers)
    cause = f"part-{odd_one}.csv was made with '--average-last 4', not '--average-last 0'"
    assert (cause if records else "gives another result") in refusal(cli)


def test_a_shards_record_gives_it_away_where_its_first_and_last_rows_are_right(cli):
    sweep = ["sweep", "walker.toml", "--vary", "pace=0,0,0,1,1,1,0,0,0"]
    make_parts(cli, sweep, odd_one=1)
    join()
    assert "joined.csv:7: " in refusal(cli, sweep)


@pytest.mark.parametrize("headers", [True, False])
def test_an_earlier_join_does_not_vouch_for_a_later_one(cli, headers):
    make_parts(cli)
    join()
    cli(*SWEEP, "--out", "joined.csv")
    assert reached() == [10 * pace for pace in PACES]
    make_parts(cli, odd_one=1)
    join(headers)
    assert "--average-last 4" in refusal(cli)


@pytest.mark.parametrize("headers", [True, False])
@pytest.mark.parametrize("end", ["", "\n"])
def test_a_shard_that_ends_in_a_cut_number_is_refused(cli, end, headers):
    make_parts(cli)
    Path("part-0.csv").write_text(Path("part-0.csv").read_text().replace(",42.5\n", ",42" + end))
    join(headers)
    message = refusal(cli)
    assert "joined.csv:4: " in message
    assert "cut short" in message


def test_shards_with_their_records_are_joined_without_a_run(cli):
    # No run of this could end, so the rows are those of shorter runs, and the records are made to fit.
    sweep = [*SWEEP, "--steps", 10]
    make_parts(cli, sweep)
    for record in Path().glob("part-*.sweep"):
        record.write_text(record.read_text().replace("--steps 10\n", "--steps 1000000000000\n"))
    join()
    assert "9 of 9 runs already" in cli(*SWEEP, "--steps", "1e12", "--out", "joined.csv").stderr


def test_shards_of_release_0_1_0_are_joined_and_carried_on(cli):
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)
    join()
    assert "9 of 9 runs already" in cli(*SWEEP, "--out", "joined.csv").stderr
    assert reached() == [10 * pace for pace in PACES]
    assert "3 of 9 runs already" in cli(*SWEEP, "--out", "part-1.csv").stderr
    assert reached("part-1.csv") == reached()


@pytest.mark.parametrize("table", ["part-1.csv", "joined.csv"])
def test_rows_of_another_release_are_kept_though_this_one_rounds_otherwise(cli, table):
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)
    Path("part-1.csv").write_text(Path("part-1.csv").read_text().replace(",52.5\n", ",52.50000000000001\n"))
    join()
    with Path("part-1.csv.sweep").open("a") as record:
        record.write("run 99 failed: a cause\n")
    assert f"{table} has rows of covey 0.1.0" in cli(*SWEEP, "--out", table).stderr
    assert reached(table)[7] == 52.50000000000001
    record = Path(f"{table}.sweep").read_text()
    assert "some rows are of covey 0.1.0" in record
    assert ("a cause" in record) == (table == "part-1.csv")
    assert "9 of 9 runs already" in cli(*SWEEP, "--out", table).stderr


def test_a_changed_table_of_another_release_is_refused(cli):
    cli(*SWEEP, "--out", "joined.csv")
    record = Path("joined.csv.sweep")
    record.write_text("covey 0.0.1\n" + record.read_text().split("\n", 1)[1])
    Path("joined.csv").write_text(Path("joined.csv").read_text().replace("62.5", "62.6"))
    assert "another release" in refusal(cli)


def test_blank_lines_between_shards_are_dropped(cli):
    make_parts(cli)
    Path("joined.csv").write_text("".join(Path(f"part-{part}.csv").read_text() + "\n" for part in range(3)))
    cli(*SWEEP, "--out", "joined.csv")
    assert reached() == [10 * pace for pace in PACES]
