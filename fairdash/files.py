"""Writing files so that none is lost or left half written, and reading those that the user names."""

import os
import secrets
import shutil
import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from fairdash.errors import InputError

# Windows has no SIGHUP. Ctrl-C needs no place here, since Python turns it into an exception.
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@dataclass(frozen=True)
class OutputKind:
    """A kind of file that a command writes: its name in a sentence, and a test of an existing file."""

    name: str
    matches: Callable[[Path], bool]


def write_atomically(path: str | os.PathLike[str], content: bytes | str) -> None:
    """Replace `path` with `content` in one step; on failure the old file stays as it was."""
    write_together({Path(path): content})


def write_together(contents: Mapping[Path, bytes | str]) -> None:
    """Replace all of these files or none. Each keeps its permissions, and a link still points to it."""
    with _stops_deferred(), ExitStack() as tidy, ExitStack() as undo:
        staged = {}
        for path, content in contents.items():
            with _writing(path) as target:
                target.parent.mkdir(parents=True, exist_ok=True)
                staged[path] = scratch = _beside(target, tidy)
                with scratch.open("wb") as stream:
                    if target.exists():
                        _copy_permissions(target, scratch)
                    stream.write(content.encode() if isinstance(content, str) else content)
        for path, scratch in staged.items():
            with _writing(path) as target:
                if len(staged) > 1 and target.exists():
                    undo.callback(target.replace(_beside(target, tidy)).replace, target)
                    scratch.replace(target)
                else:
                    undo.callback(scratch.replace(target).unlink)
        undo.pop_all()


def check_output(output: Path, *inputs: Path | None) -> None:
    """Refuse, before any work, an output that cannot be written or would replace a file being read."""
    if os.path.exists(output) and any(
        path and os.path.exists(path) and output.samefile(path) for path in inputs
    ):
        raise InputError(
            f'"{output}" is one of the files being read, and would be lost. Choose another name for the output.'
        )
    with _writing(output) as target, ExitStack() as tidy:
        folder = next(parent for parent in target.parents if parent.exists())
        _beside(folder / target.name, tidy).touch()


def check_replaceable(output: Path, kind: OutputKind, *, force: bool) -> None:
    """Refuse to replace a file that holds anything but this kind of output, unless `force`."""
    if force or not output.is_file() or not output.stat().st_size:
        return
    # Whatever stops a file from being read as this kind also shows that it is not one.
    with suppress(Exception):
        if kind.matches(output):
            return
    raise InputError(
        f'"{output}" exists and is not {kind.name}, so what it holds would be lost. Choose another name, or '
        "force its replacement.",
        option="force",
    )


@contextmanager
def _stops_deferred() -> Iterator[None]:
    """Hold back a request to stop until the end, since it would skip the removal of temporary files."""
    with ExitStack() as after, ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for stop in _STOP_SIGNALS:
                if signal.getsignal(stop) == signal.SIG_DFL:
                    restore.callback(signal.signal, stop, signal.SIG_DFL)
                    signal.signal(stop, lambda number, _: after.callback(signal.raise_signal, number))
        yield


@contextmanager
def _writing(path: Path) -> Iterator[Path]:
    """The file that `path` leads to. A failure inside becomes a message."""
    try:
        if path.exists() and not path.is_file():
            raise OSError(0, "it is a folder" if path.is_dir() else "it is not a plain file")
        yield path.resolve()
    except OSError as error:
        raise InputError(f'Cannot write "{path}": {error.strerror}. Choose another place.') from error


def _beside(target: Path, tidy: ExitStack) -> Path:
    """A free name in the same folder, whose file is removed when `tidy` ends."""
    scratch = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.tmp")
    tidy.callback(lambda: scratch.unlink() if os.path.exists(scratch) else None)
    return scratch


def _copy_permissions(old: Path, new: Path) -> None:
    # Windows has no groups, and elsewhere only a member may hand a file to one.
    with suppress(AttributeError, OSError):
        os.chown(new, -1, old.stat().st_gid)
    shutil.copymode(old, new)


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """The content of a file that the user named."""
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f'Cannot read "{path}": {error.strerror}. Check the path.') from error
