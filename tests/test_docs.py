"""Every command and example in the README and docs runs, and every link between them leads somewhere."""

import re
import shlex
import sys
from pathlib import Path

import psutil
import pytest

from fairdash.cli.main import COMMANDS
from tests.browser.driver import serving

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(console|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def assert_serves_on_loopback_only(command):
    with serving(command, cwd=ROOT if command[0] in ("make", sys.executable) else None) as (_, process):
        family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
        connections = [connection for member in family for connection in member.net_connections()]
    assert {c.laddr.ip for c in connections if c.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def run_command(words, cli):
    quiet = ["--port", "{port}", "--no-browser"]
    if words == ["make", "test"]:
        return  # It is what runs this test.
    if words == ["make", "run"]:
        installed = [f"VENV={sys.prefix}", f"--assume-old={sys.prefix}/.run"]
        assert_serves_on_loopback_only([*words, *installed, f"ARGS={' '.join(quiet)}"])
    elif words[0] == "streamlit":
        assert_serves_on_loopback_only([sys.executable, "-m", *words, "--server.port", "{port}"])
    elif words[0] == "fairdash" and not set(words[1:2]) & set(COMMANDS):
        assert_serves_on_loopback_only([Path(sys.executable).with_name("fairdash"), *words[1:], *quiet])
    else:
        assert words[0] == "fairdash"
        ran = cli(*words[1:])
        assert ran.status == 0 or (ran.status == 1 and "--fail-on" in words), ran.err


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if BLOCK.search(page.read_text(encoding="utf-8"))],
    ids=name_of,
)
def test_examples_run(page, cli, demo_data, tmp_path, monkeypatch):
    (tmp_path / "demo_data").symlink_to(demo_data)
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for kind, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if kind == "python":
            exec(compile(text, page.name, "exec"), namespace)
        else:
            for line in re.findall(r"^\$ (.*)", text.replace("\\\n", " "), re.MULTILINE):
                run_command(shlex.split(line, comments=True), cli)


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md"], ids=name_of)
def test_links_lead_to_files_and_headings(page):
    def is_broken(link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return not target.exists() or (anchor and anchor not in anchors_in(target))

    links = re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text(encoding="utf-8"))
    assert list(filter(is_broken, links)) == []
