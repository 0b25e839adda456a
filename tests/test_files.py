import signal
import subprocess
import sys
from pathlib import Path

import pytest

from fairdash.errors import InputError
from fairdash.files import check_output, write_atomically, write_together


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_a_replaced_file_keeps_its_permissions_and_its_links(tmp_path):
    (tmp_path / "real").write_text("old")
    (tmp_path / "real").chmod(0o640)
    (tmp_path / "link").symlink_to("real")
    write_atomically(tmp_path / "link", "new")
    assert contents(tmp_path) == {"real": "new", "link": "new"}
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("step", ["open", "replace"])
def test_files_written_together_stay_as_they_were_if_the_last_fails(tmp_path, monkeypatch, step):
    write_together({tmp_path / "a": "old", tmp_path / "c": "old"})
    real, failures = getattr(Path, step), [OSError(28, "No space left on device")]

    def failing(path, *arguments, **options):
        if path.name.startswith(".c.") and failures:
            raise failures.pop()
        return real(path, *arguments, **options)

    monkeypatch.setattr(Path, step, failing)
    with pytest.raises(InputError, match=r'c": No space left'):
        write_together({tmp_path / name: "new" for name in "abc"})
    assert contents(tmp_path) == {"a": "old", "c": "old"}
    write_together({tmp_path / name: "new" for name in "abc"})
    assert contents(tmp_path) == dict.fromkeys("abc", "new")


@pytest.mark.parametrize(
    ("name", "words"), [(".", "is a folder"), ("in/sub/out", "Not a directory"), ("in", "being read")]
)
def test_an_output_is_checked_without_leaving_anything(tmp_path, name, words):
    (tmp_path / "in").write_text("kept")
    check_output(tmp_path / "new" / "out")
    with pytest.raises(InputError, match=words):
        check_output(tmp_path / name, tmp_path / "in")
    assert contents(tmp_path) == {"in": "kept"}


def test_an_input_is_protected_under_another_name(tmp_path):
    (tmp_path / "in").write_text("kept")
    (tmp_path / "alias").hardlink_to(tmp_path / "in")
    with pytest.raises(InputError, match="being read"):
        check_output(tmp_path / "alias", tmp_path / "absent", tmp_path / "in")


STOPPED_WHILE_WRITING = """
import pathlib, signal, sys
from fairdash.files import write_atomically

stop = int(sys.argv[2])
signal.signal(stop, signal.SIG_DFL)
replace = pathlib.Path.replace
pathlib.Path.replace = lambda *paths: (signal.raise_signal(stop), replace(*paths))[1]
write_atomically(sys.argv[1], "rows")
"""


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_request_to_stop_is_obeyed_and_leaves_no_temporary_file(tmp_path, name):
    stop = getattr(signal, name)
    ran = subprocess.run([sys.executable, "-c", STOPPED_WHILE_WRITING, tmp_path / "out", str(stop.value)])
    assert (ran.returncode, contents(tmp_path)) == (-stop, {"out": "rows"})
