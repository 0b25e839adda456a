import shlex
from dataclasses import dataclass

import pytest


@dataclass
class Command:
    """`fairdash` on one table, with options typed as in a shell."""

    cli: object
    path: object

    def run(self, options, command="audit"):
        return self.cli(command, self.path, *shlex.split(options))

    def json(self, options, command="audit"):
        return self.run(f"{options} --json", command).json

    def rates(self, options, rate="selection_rate"):
        return {group["name"]: group[rate]["value"] for group in self.json(options)["groups"]}

    def asks(self, options, command="audit"):
        """The questions that it prints, having given no figure."""
        ran = self.run(options, command)
        assert (ran.status, ran.out) == (2, "")
        assert "first, by adding the options shown" in ran.err, ran.err
        return ran.err

    def refuses(self, options, command="audit"):
        ran = self.run(options, command)
        assert (ran.status, ran.out) == (2, "")
        assert "unexpected error" not in ran.err, ran.err
        return ran.err


@pytest.fixture
def on(cli, tmp_path):
    def written(frame, **how):
        frame.to_csv(tmp_path / "table.csv", index=False, **how)
        return Command(cli, tmp_path / "table.csv")

    return written
