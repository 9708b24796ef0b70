"""The command ends cleanly whatever happens to its output, its workers or itself."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import nlgkit
from nlgkit import InputError, NlgkitError
from nlgkit.runtime import parallel
from nlgkit.runtime.parallel import Workers

SHOP = Path(__file__).parents[2] / "docs" / "examples" / "shop.csv"
HEADER, ROW = "name,product,material,price\n", "Łódź {},jug,tin,3\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("process")
    nlgkit.train(SHOP).save(folder / "shop.nlg")
    for name, count in [("one.csv", 1), ("many.csv", 30_000)]:
        (folder / name).write_text(HEADER + "".join(map(ROW.format, range(count))), "utf-8")
    return folder


def start(command, folder, **settings):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    arguments = [sys.executable, "-m", "nlgkit", *command.split()]
    return subprocess.Popen(arguments, cwd=folder, encoding="utf-8", **pipes | settings)


@pytest.mark.parametrize(
    "command", ["--help", "inspect shop.nlg", "generate shop.nlg many.csv --jobs 2"]
)
def test_a_full_standard_output_gets_one_message(command, folder):
    with Path("/dev/full").open("w") as full, start(command, folder, stdout=full) as process:
        _, message = process.communicate()
    assert message == "Error: Cannot write the output: No space left on device.\n"
    assert process.returncode == 1


@pytest.mark.parametrize("command", ["generate shop.nlg one.csv", "parse shop.nlg --json"])
def test_redirected_output_is_utf_8_on_any_system(command, folder):
    with start(command, folder, env=os.environ | {"PYTHONIOENCODING": "cp1252"}) as process:
        output, _ = process.communicate("The Łódź 0 is a jug made of tin. It costs £3.00.\n")
    assert process.returncode == 0
    assert "Łódź 0" in output


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_reader_that_stops_early_gets_no_warning(jobs, folder):
    with start(f"generate shop.nlg many.csv --jobs {jobs}", folder) as process:
        assert "Łódź 0" in process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == ""


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_partial_file_and_no_worker(name, folder, tmp_path):
    if signal.getsignal(number := signal.Signals[name]) is signal.SIG_IGN:  # as under nohup
        number = signal.SIGTERM
    with start(f"generate {folder}/shop.nlg - -o out.txt --jobs 2", tmp_path) as process:
        # The input stays open, so the command cannot finish.
        process.stdin.write((folder / "many.csv").read_text("utf-8"))
        process.stdin.flush()
        while process.poll() is None and not any(p.stat().st_size for p in tmp_path.iterdir()):
            time.sleep(0.05)
        children = psutil.Process(process.pid).children()
        assert len(children) >= 2
        process.send_signal(number)
        assert process.wait(60) == 128 + number
        # This ends only when every process that shares the pipe has ended.
        assert process.stderr.read() == ""
    assert list(tmp_path.iterdir()) == []


# The pool's manager is slow to wake, so the signal finds a task that it has not yet seen.
LATE_MANAGER = """
import os, threading, time
from joblib.externals.loky.process_executor import _ExecutorManagerThread as Manager
from nlgkit.cli.process import clean_exit
from nlgkit.runtime.parallel import Workers

def wait(self):
    while not self.executor_flags.shutdown:
        time.sleep(0.01)
    return None, False, None

def tasks():
    yield from range(2)
    time.sleep(0.3)
    yield 2
    threading.Timer(0.3, os.kill, [os.getpid(), 15]).start()

Manager.wait_result_broken_or_wakeup = wait
with clean_exit():
    list(Workers(2).map(abs, tasks()))
"""


def test_a_signal_just_after_a_task_is_sent_shows_no_traceback():
    ended = subprocess.run([sys.executable, "-c", LATE_MANAGER], capture_output=True, timeout=120)
    assert (ended.returncode, ended.stderr) == (128 + signal.SIGTERM, b"")


def test_a_killed_worker_gets_a_message():
    with pytest.raises(NlgkitError, match="worker process was killed"):
        list(Workers(2).map(os._exit, [1, 1]))


def test_a_scheduler_with_no_workers_gets_a_message(monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr(parallel, "_PATIENCE_SECONDS", 2)
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster,
        pytest.raises(InputError, match="has no workers"),
    ):
        list(Workers(scheduler=cluster.scheduler_address).map(abs, [1]))


@pytest.mark.parametrize(
    ("name", "value"), [("seed", -1), ("seed", 2**32), ("seed", 0.5), ("jobs", 0), ("jobs", "2")]
)
def test_python_gets_a_message_for_a_wrong_seed_or_jobs(name, value):
    with pytest.raises(InputError, match=f"{name} must be"):
        nlgkit.run("table", data=SHOP, **{name: value})
