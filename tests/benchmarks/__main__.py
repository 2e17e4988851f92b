"""Time everything: ``python -m tests.benchmarks [SECTION ...]``. Each section prints Markdown."""

import importlib
import os
import sys

SECTIONS = [
    "functions",
    "fitting",
    "optimism",
    "interfaces",
    "auditing",
    "evidence",
    "grading",
    "copying",
    "checkers",
]

os.environ["TQDM_DISABLE"] = "1"
selected = sys.argv[1:]
del sys.argv[1:]  # keep the section names from any argument parser in a section
if unknown := set(selected) - set(SECTIONS):
    sys.exit(f"Unknown section {', '.join(unknown)}. Choose from {', '.join(SECTIONS)}.")
for section in selected or SECTIONS:
    print(f"\n## {section.capitalize()}\n", flush=True)
    importlib.import_module(f"tests.benchmarks.{section}").main()
