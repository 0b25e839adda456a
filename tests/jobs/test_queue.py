import subprocess
import sys
import time
from pathlib import Path

import psutil

from fairdash.jobs.queue import Queue
from tests.jobs.work import add, linger, refuse


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_job_reports_progress_and_its_result():
    job = Queue(1).submit(add, 2, second=3)
    job.wait(60)
    assert (job.state, job.result) == ("done", 5)
    assert job.events == [{"fraction": 0.5, "message": "Adding", "step": 1}]


def test_bad_input_comes_back_as_its_message():
    job = Queue(1).submit(refuse)
    job.wait(60)
    assert (job.state, job.error) == ("failed", "Cause. Remedy.")


def test_jobs_wait_their_turn_and_cancel_frees_the_slot():
    queue = Queue(1)
    first, skipped, last = queue.submit(linger), queue.submit(linger), queue.submit(add, 1, second=1)
    until(lambda: first.events)
    assert (first.state, last.state) == ("running", "queued")
    skipped.cancel()
    first.cancel()
    last.wait(60)
    assert (first.state, skipped.pid, last.result) == ("cancelled", None, 2)
    assert ended(first.pid)


def test_a_killed_worker_gives_a_message():
    job = Queue(1).submit(linger)
    until(lambda: job.events)
    psutil.Process(job.pid).kill()
    job.wait(60)
    assert job.state == "failed"
    assert "Earlier results are unchanged" in job.error


def test_a_worker_ends_with_a_server_that_is_killed():
    program = (
        "import time; from fairdash.jobs.queue import submit; from tests.jobs.work import linger\n"
        "job = submit(linger)\n"
        "while not job.events: time.sleep(0.02)\n"
        "print(job.pid, flush=True); time.sleep(300)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program], stdout=subprocess.PIPE, cwd=Path(__file__).parents[2]
    ) as server:
        worker = int(server.stdout.readline())
        assert not ended(worker)
        server.kill()
    until(lambda: ended(worker))
