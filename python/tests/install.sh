#!/usr/bin/env bash
# Installs the module as users do, from this checkout's last commit, and runs it elsewhere: from a
# folder, from a git URL, and from a wheel that is made of a source archive. Each compiles the
# libraries, so this is no part of scripts/test. It needs no network.
set -euo pipefail
python=${PYTHON:-/usr/bin/python3}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
git clone --quiet "$(dirname "$(realpath "$0")")/../.." "$scratch/checkout"
cd "$scratch"
if command -v ccache >/dev/null; then
    export CMAKE_C_COMPILER_LAUNCHER=ccache
fi

for way in "${@:-wheel}"; do
    case $way in
    folder) source=./checkout ;;
    git) source=git+file://$scratch/checkout ;;
    wheel)
        "$python" -m build --no-isolation --outdir dist checkout >log 2>&1 || { cat log && exit 1; }
        source=$(echo dist/*.whl)
        ;;
    *) echo "usage: install.sh [folder] [git] [wheel]" && exit 2 ;;
    esac
    "$python" -m pip install --quiet --no-index --no-build-isolation --no-deps --target "$way" \
        "$source"
    mv checkout hidden
    PYTHONPATH=$way "$python" -c '
import trackmesh
assert trackmesh.Track.from_points([[0, 0], [30, 40]], width=8).length == 50'
    mv hidden checkout
    echo "ok      $way"
done
