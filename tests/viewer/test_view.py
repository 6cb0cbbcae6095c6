"""The server of `covey view`, over real connections. The page itself is tested in viewer/tests."""

import contextlib
import gzip
import http.client
import json
import resource
import socket
import struct
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest

WALKERS = "[species.walker]\ncount = {}\nstart.speed = 1\n"


def header_of(frame):
    return json.loads(frame[4 : 4 + struct.unpack_from("<I", frame)[0]])


def response_on(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    response.body = response.read()
    return response


class Viewer:
    def __init__(self, process):
        self.process = process
        self.address = urlsplit(process.stdout.readline().strip())
        self.token = self.address.fragment.removeprefix("token=")

    def ask(self, path, body=None, **headers):
        with contextlib.closing(http.client.HTTPConnection(self.address.netloc, timeout=20)) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            return response.status, response.read()

    def command(self, **command):
        status, body = self.ask("/api/command", json.dumps(command), **{"X-Covey-Token": self.token})
        assert status == 200, body

    def frame(self, query=""):
        return header_of(self.ask(f"/api/frame{query}")[1])

    def wait_for(self, condition):
        deadline = time.monotonic() + 20
        while not condition(frame := self.frame()):
            assert time.monotonic() < deadline, frame
            time.sleep(0.02)
        return frame

    def connect(self):
        return socket.create_connection((self.address.hostname, self.address.port), timeout=20)


@pytest.fixture
def view(cli):
    with contextlib.ExitStack() as stack:

        def start(*arguments, **options):
            command = cli.command("view", *arguments, "--no-browser")
            process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options))
            stack.callback(process.kill)
            return Viewer(process)

        yield start


def test_it_listens_on_loopback_and_stops_on_a_signal(view):
    viewer = view("boids")
    assert viewer.address.hostname == "127.0.0.1"
    assert viewer.ask("/")[1].startswith(b"<!doctype html>")
    with viewer.connect():
        viewer.process.terminate()
        assert viewer.process.wait(20) == 130


def test_a_taken_port_is_named(cli, view):
    port = view("boids").address.port
    assert f"port {port} is already in use" in cli.refused("view", "boids", "--port", port, "--no-browser")


def test_another_site_or_a_watcher_changes_nothing(view):
    viewer = view("boids", "--steps", 0)
    token = {"X-Covey-Token": viewer.token}
    for headers in ({}, token | {"Origin": "http://other.example"}, token | {"Host": "other.example"}):
        assert viewer.ask("/api/command", '{"do": "step"}', **headers)[0] == 403
    assert viewer.ask("/api/world", Host="other.example")[0] == 403
    assert viewer.token.encode() not in viewer.ask("/")[1] + viewer.ask("/api/world")[1]
    assert viewer.frame()["step"] == 0
    viewer.command(do="step")
    assert viewer.frame()["step"] == 1


def test_no_file_is_served(view):
    Path("mine.toml").write_text(WALKERS.format(1))
    viewer = view("boids")
    for path in ("/mine.toml", "/api/../mine.toml", "/%2e/mine.toml", "/api/thumbnail.png?name=mine.toml"):
        assert viewer.ask(path)[0] in (400, 404)
    assert (
        viewer.ask("/api/command", '{"do": "open", "name": "mine.toml"}', **{"X-Covey-Token": viewer.token})[0] == 400
    )


def test_requests_are_limited(view):
    viewer = view("boids")
    token = {"X-Covey-Token": viewer.token}
    assert viewer.ask("/api/command", " " * (9 << 20), **token)[0] == 413
    assert viewer.ask("/api/command", "{}", **token, **{"Content-Encoding": "gzip"})[0] == 411
    assert viewer.ask("/", Range="bytes=" + "0-," * 500 + "0-")[1] == viewer.ask("/")[1]
    with viewer.connect() as connection, pytest.raises(ConnectionError):
        connection.sendall(b"GET / HTTP/1.1\r\n" + b"Padding: 0123456789\r\n" * 3_000_000)
    assert viewer.ask("/api/world")[0] == 200


@pytest.mark.parametrize(
    ("request_bytes", "status"),
    [
        (b"GET /api/world HTTP/1.1\r\nHost: localhost\r\n" + b"Pad: 01234567890123456789012345\r\n" * 900, 200),
        (b"GET /api/world HTTP/1.1\r\nHost: localhost\r\n" + b"Pad: 01234567890123456789012345\r\n" * 1100, 431),
        (b"GET /api/world HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n", 411),
        (b"POST /api/command HTTP/1.1\r\nHost: localhost\r\nX-Covey-Token: TOKEN\r\n", 411),
        (
            b"POST /api/command HTTP/1.1\r\nHost: localhost\r\nX-Covey-Token: TOKEN\r\nTransfer-Encoding: chunked\r\n",
            411,
        ),
        (b"POST /api/world HTTP/1.1\r\nHost: localhost\r\nX-Covey-Token: TOKEN\r\nContent-Length: 2\r\n", 404),
        (b"DELETE /api/world HTTP/1.1\r\nHost: localhost\r\nX-Covey-Token: TOKEN\r\n", 405),
        (b"good morning\r\n", 400),
    ],
    ids=lambda value: value if isinstance(value, int) else "",
)
def test_headers_are_judged_before_any_body_is_sent(view, request_bytes, status):
    viewer = view("boids", "--steps", 0)
    with viewer.connect() as connection:
        connection.sendall(request_bytes.replace(b"TOKEN", viewer.token.encode()) + b"\r\n")
        response = response_on(connection)
    assert (response.status, response.will_close) == (status, status != 200)
    assert response.headers["Content-Security-Policy"] == "frame-ancestors 'none'"


def test_a_command_may_wait_for_leave_to_send_its_body(view):
    viewer = view("boids", "--steps", 0)
    headers = f"Host: localhost\r\nX-Covey-Token: {viewer.token}\r\nContent-Length: 14\r\nExpect: 100-continue\r\n"
    with viewer.connect() as connection:
        connection.sendall(f"POST /api/command HTTP/1.1\r\n{headers}\r\n".encode())
        assert connection.recv(12, socket.MSG_PEEK | socket.MSG_WAITALL) == b"HTTP/1.1 100"
        connection.sendall(b'{"do": "step"}')
        assert response_on(connection).status == 200
    assert viewer.frame()["step"] == 1


def test_300_watchers_see_each_step_that_the_teacher_takes(view):
    viewer = view("boids", "--steps", 0)
    seen = viewer.frame()["status"]["serial"]
    with contextlib.ExitStack() as stack:
        watchers = [stack.enter_context(viewer.connect()) for _ in range(300)]
        for step in (1, 2, 3):
            poll = f"GET /api/frame?after={seen} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
            for watcher in watchers:
                watcher.sendall(poll)
            viewer.command(do="step")
            for watcher in watchers:
                if (response := response_on(watcher)).status == 204:
                    watcher.sendall(poll)
                    response = response_on(watcher)
                frame = header_of(response.body)
                assert frame["step"] == step
            seen = frame["status"]["serial"]


def test_when_connections_run_out_a_watcher_makes_room_for_the_teacher(view):
    viewer = view("boids", "--steps", 0, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100)))
    with contextlib.ExitStack() as stack:
        teacher = stack.enter_context(viewer.connect())
        request = f"GET /api/world HTTP/1.1\r\nHost: localhost\r\nX-Covey-Token: {viewer.token}\r\n\r\n".encode()
        teacher.sendall(request)
        assert response_on(teacher).status == 200
        watchers = [stack.enter_context(viewer.connect()) for _ in range(200)]
        viewer.command(do="step")
        assert watchers[0].recv(1) == b""
        for survivor in (teacher, watchers[-1]):
            survivor.sendall(request)
            assert response_on(survivor).status == 200


def test_a_page_that_stops_reading_holds_nothing_up(view):
    Path("many.toml").write_text(WALKERS.format(500_000))
    viewer = view("many.toml", "--threads", 1)
    with viewer.connect() as stalled:
        stalled.sendall(b"GET /api/frame HTTP/1.1\r\nHost: localhost\r\n\r\n" * 20)
        first = viewer.frame()["step"]
        viewer.wait_for(lambda frame: frame["step"] > first + 5)


def test_a_page_gets_no_frame_twice(view):
    viewer = view("boids", "--steps", 0)
    seen = viewer.frame()["status"]["serial"]
    assert viewer.ask(f"/api/frame?after={seen}") == (204, b"")
    viewer.command(do="step")
    assert viewer.frame(f"?after={seen}")["step"] == 1


def test_a_changed_file_is_reloaded_and_a_broken_one_is_reported(view):
    Path("mine.toml").write_text(WALKERS.format(3))
    viewer = view("mine.toml")
    Path("mine.toml").write_text(WALKERS.format("'thre'"))
    frame = viewer.wait_for(lambda frame: "refused" in frame["status"])
    assert (frame["counts"], frame["status"]["refused"]["problem"]["line"]) == ([3], 2)
    viewer.wait_for(lambda later: later["step"] > frame["step"])

    Path("saved").write_text(WALKERS.format(5).replace("\n", "\r\n"), encoding="utf-16")
    Path("saved").rename("mine.toml")
    assert "refused" not in viewer.wait_for(lambda frame: frame["counts"] == [5])["status"]


def test_downloads_are_what_run_writes(cli, view):
    viewer = view("food-chain", "--steps", 20)
    viewer.wait_for(lambda frame: frame["step"] == 20)
    cli("run", "food-chain", "--steps", 20, "--measures", "m.csv", "--tracks", "t.csv", "--vars", "size,all")
    assert viewer.ask("/api/measures.csv")[1] == Path("m.csv").read_bytes()
    header, *rows = Path("t.csv").read_text().splitlines()
    assert viewer.ask("/api/agents.csv")[1].decode().splitlines() == [header, *rows[-314:]]


def test_a_recording_is_served_frame_by_frame(view):
    Path("fish.csv").write_text("frame;id;x;y\n5;a;1,5;2\n5;b;3;4\n6;a;2,5;2\n")
    viewer = view("fish.csv")
    assert json.loads(viewer.ask("/api/world")[1])["steps"] == [5, 6]
    assert [viewer.frame(f"?index={index}")["counts"] for index in (0, 1)] == [[2], [1]]
    assert viewer.ask("/api/frame?index=2")[0] == 404


@pytest.mark.parametrize("names", [["fish.csv.gz"], ["fish.dat"], ["fish"], ["a.csv", "b.csv.gz"]], ids="+".join)
def test_any_recording_that_measure_reads_is_played(view, names):
    rows = ["5,1,1,2\n6,1,2,2\n", "5,2,3,4\n"]
    for name, part in zip(names, rows if len(names) > 1 else ["".join(rows)], strict=True):
        text = f"sep=,\nframe,id,x,y\n{part}".encode()
        Path(name).write_bytes(gzip.compress(text) if name.endswith(".gz") else text)
    viewer = view(*names)
    assert [viewer.frame(f"?index={index}")["counts"] for index in (0, 1)] == [[2], [1]]
