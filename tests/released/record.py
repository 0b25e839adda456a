"""Record what a release gives: `python -m tests.released.record CHECKOUT`, with CHECKOUT at that release.

`files/people.csv` is synthetic. The rest of `files/` is written here, by the release's own commands and pages.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.released.runs import FILES, RUNS, keys_of, output_of


def main(checkout):
    environment = {**os.environ, "PYTHONPATH": str(checkout)}

    def run(arguments):
        command = [sys.executable, "-m", "fairdash", *arguments]
        return subprocess.check_output(command, cwd=checkout, env=environment, text=True)

    with tempfile.TemporaryDirectory() as folder:
        outputs = {name: output_of(run, line, Path(folder)) for name, line in RUNS.items()}
    recorded = {"keys": {name: " ".join(sorted(keys_of(output))) for name, output in outputs.items()}}
    (FILES / "recorded.json").write_text(json.dumps(recorded, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
