"""No run costs the user an input, a field or another run's work."""

import gzip
import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from corpus import corpus
from test_batch import HANSIEVE, wait_for

TEXT = "王磊来了，他很高兴。"
REWRITTEN = TEXT.replace("他", "王磊")
LINE = json.dumps({"text": TEXT}) + "\n"
PAPER = ("-c", "paper")
REWRITE = ("rewrite", *PAPER, "--min-confidence", 0)


def contents(folder="."):
    return {path.as_posix(): path.read_text() for path in Path(folder).rglob("*") if path.is_file()}


@contextmanager
def running(*arguments, program=HANSIEVE):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*program, *arguments, *PAPER], bufsize=0, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize(
    "command",
    [
        "rewrite book -o book/ch1.txt",
        "resolve book -o book/ch1.txt",
        "rewrite book/ch1.txt book/ch2.txt -o book/ch1.txt",
        "rewrite book -o book/all.txt",
        "rewrite book -o book",
        "rewrite book -o book/out/",
        "rewrite book/ch1.txt -o book/",
        "convert book -o book/ch1.txt",
        "resolve book/ch1.txt -o book/ch1.txt",
        "rewrite a.conll -o a.conll",
        "resolve a.conll -o a.conll",
        "convert a.conll -o a.conll --to jsonl",
        "resolve a.json -o a.json",
        "rewrite a.csv -o a.csv",
        "resolve a.csv a.json -o out/",
    ],
)
def test_an_output_that_would_cost_an_input_is_refused(cli, write, command):
    inputs = {"book/ch1.txt": TEXT, "book/ch2.txt": TEXT, "a.conll": corpus(1)}
    inputs |= {"a.json": f"[{LINE}]", "a.csv": f"text\n{TEXT}"}
    for name, content in inputs.items():
        write(name, content)
    assert cli(*command.split(), *PAPER * (not command.startswith("convert"))).status == 1
    assert contents() == inputs


def test_a_text_may_be_rewritten_in_place(cli, write):
    assert cli(*REWRITE, write("a.txt", TEXT), "-o", "a.txt").status == 0
    assert contents() == {"a.txt": REWRITTEN}


def test_an_earlier_result_in_a_folder_is_not_read_in_silence(cli, write):
    write("book/a.txt", TEXT)
    assert cli("resolve", "book", "-o", "book/out.jsonl", *PAPER)[::2] == (0, "")
    assert "book/out.jsonl is an earlier result" in cli("resolve", "book", *PAPER).err


def test_the_shells_redirections_are_guarded_too(write):
    path = write("bad.jsonl", LINE + "broken\n")
    with path.open() as source, path.open("a") as sink:
        assert subprocess.run([*HANSIEVE, "resolve", "-", "-o", path, *PAPER], stdin=source).returncode == 1
        assert subprocess.run([*HANSIEVE, "resolve", path, *PAPER], stdout=sink).returncode == 1
    assert path.read_text() == LINE + "broken\n"


@pytest.mark.parametrize(
    ("command", "field"), [("resolve", "entities"), ("resolve", "clusters"), ("rewrite", "rewritten")]
)
def test_a_users_field_is_kept_and_our_own_is_replaced(cli, command, field):
    plain = json.loads(cli(command, "-", *PAPER, stdin=LINE).out)
    run = cli(command, "-", *PAPER, stdin=json.dumps({"text": TEXT, field: [{"start": 0}]}))
    assert json.loads(run.out) == plain | {f"input_{field}": [{"start": 0}]}
    assert f"input_{field}" in run.err
    assert cli(command, "-", *PAPER, stdin=run.out) == (0, run.out, "")


def test_a_result_can_be_resolved_again_with_other_settings(cli):
    earlier = cli("resolve", "-", *PAPER, "--min-confidence", 1, stdin=LINE).out
    assert cli("resolve", "-", *PAPER, stdin=earlier) == cli("resolve", "-", *PAPER, stdin=LINE)


def test_a_folder_is_mirrored(cli, write):
    write("book/2023/01.txt", TEXT)
    write("book/2024/01.md", "下雨了。")
    write("book/bad.txt", TEXT.encode("gbk"))
    assert cli(*REWRITE, "book", "-o", "new").status == 3
    assert contents("new") == {"new/2023/01.txt": REWRITTEN, "new/2024/01.md": "下雨了。"}
    assert cli("resolve", "book", "-o", "found/", *PAPER).status == 3
    ids = {name: json.loads(content)["id"] for name, content in contents("found").items()}
    assert ids == {"found/2023/01.jsonl": "2023/01.txt", "found/2024/01.jsonl": "2024/01.md"}
    assert cli(*REWRITE, "book").out == f"{REWRITTEN}\n下雨了。\n"
    cli(*REWRITE, "book", "-o", "all.jsonl")
    assert [json.loads(line)["id"] for line in Path("all.jsonl").read_text().splitlines()] == sorted(
        ids.values()
    )


def test_empty_input_gives_a_valid_gzip_file(cli, write):
    assert cli("resolve", write("e.jsonl", ""), "-o", "e.jsonl.gz", *PAPER).status == 0
    packed = Path("e.jsonl.gz").read_bytes()
    assert (packed[:2], gzip.decompress(packed)) == (b"\x1f\x8b", b"")


def test_a_running_job_keeps_its_output_private_and_to_itself(cli, write, tmp_path):
    write("in.jsonl", LINE)
    write("out.jsonl", "earlier").chmod(0o640)
    with running("resolve", "-", "-o", "out.jsonl") as first:
        first.stdin.write(LINE.encode() * 2)
        wait_for(lambda: any(tmp_path.glob(".*.progress")))
        assert [path.stat().st_mode & 0o777 for path in tmp_path.glob(".*.partial")] == [0o600]
        for command in (["resolve", *PAPER], ["resolve", *PAPER, "--resume"], ["convert"]):
            assert "another run is writing" in cli(*command, "in.jsonl", "-o", "out.jsonl").err
        first.stdin.close()
        assert first.wait() == 0
    assert len(Path("out.jsonl").read_text().splitlines()) == 2
    assert Path("out.jsonl").stat().st_mode & 0o777 == 0o640
    assert not any(tmp_path.glob(".*"))


@pytest.mark.parametrize("output", ["out.jsonl", "out/"])
def test_a_run_resumes_only_with_the_same_names(cli, write, monkeypatch, output):
    from hansieve import Resolver

    for name in "abc":
        write(f"book/{name}.txt", name + " " * 9_000)
    begin, seen = Resolver.begin, []

    def interrupted(self, document):
        seen.append(document.name)
        if len(seen) == 3:
            raise KeyboardInterrupt
        return begin(self, document)

    monkeypatch.setattr(Resolver, "begin", interrupted)
    command = ("resolve", "book", "-o", output, *PAPER, "--resume")
    assert cli(*command).status == 130
    Path("book/c.txt").rename("book/d.txt")
    assert "changed since" in cli(*command).err
    Path("book/d.txt").rename("book/c.txt")
    assert cli(*command).status == 0
    assert seen.count("a.txt") == 1
    written = "".join(content for name, content in sorted(contents().items()) if "book" not in name)
    assert [json.loads(line)["id"] for line in written.splitlines()] == ["a.txt", "b.txt", "c.txt"]


@pytest.mark.parametrize("cores", ["1", "2"])
def test_each_line_is_answered_before_the_next_is_sent(cores):
    with running("resolve", "-", "-j", cores) as process:
        os.set_blocking(process.stdout.fileno(), False)
        for number, ending in enumerate(["\n", "\r\n\r\n", "\n"]):
            process.stdin.write((json.dumps({"id": number, "text": TEXT}) + ending).encode())
            wait_for(lambda: f'"id": {number}'.encode() in (process.stdout.read() or b""))  # noqa: B023
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, b"")


def test_ctrl_c_does_not_wait_for_the_workers(write):
    endless = """if True:
        import sys, threading, hansieve.cli
        hansieve.Resolver.resolve = lambda *_: (print("begun", flush=True), threading.Event().wait())
        if __name__ == "__main__":
            sys.exit(hansieve.cli.main())
    """
    program = [sys.executable, write("endless.py", endless)]
    with running("resolve", write("a.jsonl", LINE * 2_000), "-j", "2", program=program) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, b"")


@pytest.fixture
def scheduler(tmp_path):
    """Start a Dask scheduler with no workers, after some code of the test's."""
    note, started = tmp_path / "scheduler.json", []

    def start(code="pass"):
        script = f"import sys; {code}; from distributed.cli.dask_scheduler import main; main()"
        options = [
            "--host",
            "127.0.0.1",
            "--port",
            "0",
            "--dashboard-address",
            "127.0.0.1:0",
            "--no-dashboard",
        ]
        command = [sys.executable, "-c", script, *options, "--scheduler-file", note]
        started.append(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        wait_for(lambda: note.exists() and note.read_text().rstrip().endswith("}"))
        return started[0], json.loads(note.read_text())["address"]

    yield start
    for process in started:
        process.kill()
        process.wait()


def test_a_scheduler_without_hansieve_is_named(cli, scheduler):
    _, address = scheduler("sys.modules['hansieve'] = None")
    run = cli("resolve", "-", *PAPER, "--scheduler", address, stdin=LINE)
    assert run.status == 1
    assert "is missing on the scheduler" in run.err


def test_no_workers_and_a_lost_scheduler_are_reported(write, scheduler):
    server, address = scheduler()
    quick = "from hansieve.batch import cluster; cluster._CONNECT_SECONDS = 2; import hansieve.__main__"
    arguments = ("resolve", write("a.jsonl", LINE), "--scheduler", address)
    with running(*arguments, program=[sys.executable, "-c", quick]) as process:
        assert b"has no workers" in process.stderr.readline()
        server.kill()
        assert process.wait(60) == 1
        assert process.stderr.read().decode() == (
            f"hansieve: error: the Dask scheduler at {address} was lost; start it again\n"
        )
