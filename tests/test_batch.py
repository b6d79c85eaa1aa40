import json
import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from conftest import ROOT
from corpus import corpus

STORY = (ROOT / "data/story.txt").read_text(encoding="utf-8")
HANSIEVE = [sys.executable, "-m", "hansieve"]


def batch(size):
    return "".join(
        json.dumps({"id": number, "text": STORY * 3}, ensure_ascii=False) + "\n" for number in range(size)
    )


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_cores_give_the_same_bytes(cli, write):
    path = write("in.jsonl", batch(60))
    parallel = subprocess.run([*HANSIEVE, "resolve", path, "-j", "2"], capture_output=True, check=True)
    assert parallel.stdout.decode() == cli("resolve", path).out


def test_bad_records_cost_only_themselves(cli, write, tmp_path):
    good = batch(1).encode()
    write(
        "in.jsonl",
        good + b'{"text": \n{"text": 5}\n{"txt": "a"}\n{"text": "\xff"}\n' + b"[" * 100_000 + b"\n" + good,
    )
    run = cli("resolve", "in.jsonl", "-o", "out.jsonl")
    assert run.status == 3
    assert all(f"in.jsonl:{line}: " in run.err for line in range(2, 7))
    assert len((tmp_path / "out.jsonl").read_text().splitlines()) == 2


def test_the_output_may_be_the_input(cli, write):
    path = write("in.jsonl", batch(2))
    assert cli("resolve", path, "-o", path).status == 0
    assert [json.loads(line)["id"] for line in path.read_text().splitlines()] == [0, 1]
    write("in.jsonl", batch(2) + "broken\n")
    assert cli("resolve", path, "-o", path).status == 1
    assert path.read_text() == batch(2) + "broken\n"


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT, "full disk"])
def test_a_stopped_run_keeps_the_earlier_output_and_resumes(cli, write, tmp_path, stop):
    source, output = write("in.conll", corpus(1500)), write("out.conll", "earlier")
    arguments = ["resolve", str(source), "-c", "paper", "-o", str(output)]

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (700_000, 700_000))

    limit = limit_file_size if stop == "full disk" else None
    with subprocess.Popen([*HANSIEVE, *arguments], stderr=subprocess.PIPE, preexec_fn=limit) as process:
        if not limit:
            wait_for(lambda: any(tmp_path.glob(".*.progress")))
            process.send_signal(stop)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode != 0
    assert output.read_text() == "earlier"

    assert "changed since" in cli(*arguments, "--min-confidence", 0.5, "--resume").err
    (partial,) = tmp_path.glob(".*.partial")
    with partial.open("r+b") as stream:
        stream.write(b"#BEGIN")  # shows that what was done is kept, not done again
    assert cli(*arguments, "--resume").status == 0
    assert output.read_text() == "#BEGIN" + cli(*arguments[:4]).out[6:]
    assert not any(tmp_path.glob(".*"))


def test_a_closed_pipe_ends_quietly(write):
    command = [*HANSIEVE, "resolve", write("in.conll", corpus(1500)), "-c", "paper"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_document_past_the_limit_is_refused(cli, write):
    assert "at most 5,000,000 characters" in cli("resolve", write("a.txt", "长\n" * 2_500_001)).err


def test_a_cluster_survives_a_killed_worker_and_gets_the_users_model(cli, write, tmp_path):
    from distributed import LocalCluster

    assert cli("train", write("train.conll", corpus(10)), "-c", "paper", "-o", "model").status == 0
    arguments = ["resolve", str(write("in.conll", corpus(4000))), "-c", "model/config.yaml"]
    with ExitStack() as stack:
        cluster = stack.enter_context(
            LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0")
        )
        worker = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        worker += ["--no-nanny", "--no-dashboard", "--nthreads", "1", "--host", "127.0.0.1"]
        # They start in another folder, where the model's path means nothing.
        workers = [
            stack.enter_context(subprocess.Popen(worker, cwd=os.sep, stderr=subprocess.DEVNULL)) for _ in "ab"
        ]
        for each in workers:
            stack.callback(each.kill)
        wait_for(lambda: len(cluster.scheduler.workers) == 2)
        run = subprocess.Popen(
            [*HANSIEVE, *arguments, "--scheduler", cluster.scheduler_address, "-o", "out.conll"]
        )
        wait_for(lambda: any(tmp_path.glob(".*.progress")))
        workers[0].kill()
        assert run.wait(120) == 0
    assert (tmp_path / "out.conll").read_text() == cli(*arguments).out


def test_half_an_emoji_in_the_wrong_place_is_a_clear_error(cli, write):
    path = write("in.jsonl", '{"text": "他说他来", "clusters": ["\\ud83d"]}\n')
    assert 'in.jsonl:1: "clusters" must be' in cli("score", path, path).err
