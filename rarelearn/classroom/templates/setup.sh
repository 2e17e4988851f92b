#!/usr/bin/env bash
# Installs the rarelearn wheel that lies beside this script, in an environment of its own.
set -euo pipefail
source="$(cd "$(dirname "$0")" && pwd)"
[ -f "$source/assignment.toml" ] || source=/autograder/source
venv="$(dirname "$source")/venv"

if [ "$source" = /autograder/source ]; then  # Gradescope's own image, not a trial elsewhere
    if command -v apt-get; then
        apt-get update
        apt-get install -y libgomp1 python3-pip python3-venv
    else  # Fedora and Rocky Linux
        dnf install -y libgomp python3-pip
    fi
fi
if python3 -c 'import sys; sys.exit(sys.version_info < ({{ min_python_version|join(", ") }}))'; then
    python3 -m venv "$venv"
else
    python3 -m venv "$venv-uv"
    "$venv-uv/bin/python" -m pip install uv
    "$venv-uv/bin/uv" venv --seed --python 3.15 "$venv"
fi
"$venv/bin/python" -m pip install "$source"/rarelearn-*.whl
