#!/usr/bin/env bash
# The wheel, installed by pip and tested by pytest in conda-forge's Python for Windows, which the
# folder WINDOWS_PYTHON holds.
source "$(dirname "$0")/../support/test.sh"

if [[ ! -e ${WINDOWS_PYTHON:-}/python.exe ]]; then
    echo "WINDOWS_PYTHON names no Python for Windows; scripts/test-windows installs one"
    exit 77
fi

# NumPy needs functions that Wine 8's ucrtbase lacks, so it gets the one that comes with Python. Wine's
# WMI aborts when Python asks it about the system, and without it Python asks elsewhere.
python() {
    WINEDLLOVERRIDES="ucrtbase=n,b;wbemprox=;${WINEDLLOVERRIDES:-}" WINEPATH=$WINDOWS_PYTHON/Library/bin \
        wine "$WINDOWS_PYTHON/python.exe" "$@" </dev/null 2>&1 | cat
}

# Two are left out: one needs fork, and one a C compiler.
test_the_modules_own_tests_pass() {
    python -m pip install --quiet --no-index --no-deps --target модуль "$BINARY_DIR"/*.whl
    PYTHONPATH=модуль python -B -m pytest --quiet -p no:cacheprovider --tb=short \
        -k "not forked and not matches_its_header" "Z:$SOURCE_DIR/python/tests"
}

run_all_tests
