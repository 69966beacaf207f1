#!/usr/bin/env python3
"""scripts/renew-outputs.py [PROGRAM [PAGE...]]: runs the commands that the docs show, and writes
what they print now into the pages. `git diff` then shows what has changed.

A command is a line that starts with "$ " in a console block. Those of one page run in order, in an
empty folder that has the examples. An output that is shortened with "..." is only compared: its
lines that no longer appear are listed, and the status is then 1.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"^```console\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def renew_page(page: Path, program: Path, folder: Path) -> list[str]:
    """Returns what needs a person's attention."""
    (folder / "examples").symlink_to(ROOT / "examples")
    (folder / "trackmesh").symlink_to(program)
    environment = {**os.environ, "PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
    faults = []

    def renew_command(match: re.Match[str]) -> str:
        command, shown = match[1], match[2].splitlines()
        if re.search("trackmesh (verify|bench)", command):
            print(f"{page.name}: not run, as its output depends on the machine: {command}")
            return match[0]
        run = subprocess.run(
            ["bash", "-c", command], cwd=folder, env=environment, capture_output=True, text=True
        )
        if run.returncode > 1 or (shown and not run.stdout):  # `check` ends with 1 on a problem
            faults.append(f"{command}: status {run.returncode}: {run.stderr.strip()}")
        elif "..." in shown:
            printed = [*run.stdout.splitlines(), "..."]
            faults.extend(f"{command}: no longer prints: {x}" for x in shown if x not in printed)
        else:
            return f"$ {command}\n{run.stdout}"
        return match[0]

    def renew_block(match: re.Match[str]) -> str:
        return f"```console\n{COMMAND.sub(renew_command, match[1])}```"

    page.write_text(BLOCK.sub(renew_block, page.read_text(encoding="utf-8")), encoding="utf-8")
    return [f"{page.name}: {fault}" for fault in faults]


def main() -> None:
    program = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "build/trackmesh").resolve()
    faults = []
    for page in [Path(name) for name in sys.argv[2:]] or sorted(ROOT.glob("docs/*.md")):
        with tempfile.TemporaryDirectory() as folder:
            faults += renew_page(page, program, Path(folder))
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
