#!/usr/bin/env python3
"""Measures the local router with `turnwise eval` on labelled data sets.

Each folder holds two files of `text,label` rows: `examples.csv`, which becomes a project with
one flow a label, and `dev.csv`, the messages to route.
"""

import argparse
import csv
import json
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path


def project(examples: Path, embeddings: str | None) -> str:
    """A project with one flow for each label. JSON is YAML too."""
    texts = defaultdict(list)
    with examples.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            texts[row["label"]].append(row["text"])
    body = {
        "start": "answer",
        "nodes": {"answer": {"say": "OK", "next": "done"}, "done": {"end": {}}},
    }
    flows = {label: {"examples": rows, **body} for label, rows in texts.items()}
    router = {"embeddings": embeddings} if embeddings else {}
    definition = {
        "name": "routing",
        "start": "lobby",
        "router": router,
        "flows": {"lobby": body, **flows},
    }
    return json.dumps(definition, ensure_ascii=False, indent=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--turnwise", default="turnwise", help="the program to measure")
    parser.add_argument("--embeddings", help="a model other than the default")
    args = parser.parse_args()
    for folder in args.folders:
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "project.yaml")
            path.write_text(project(folder / "examples.csv", args.embeddings), encoding="utf-8")
            print(f"== {folder.name}", flush=True)
            subprocess.run([args.turnwise, "eval", path, folder / "dev.csv"], check=True)


if __name__ == "__main__":
    main()
