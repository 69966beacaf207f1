# shellcheck shell=bash
# For tests in shell. Each function whose name starts with test_ runs in an empty folder, and fails
# with its first failing command. SOURCE_DIR, BINARY_DIR and PROGRAM come from ctest, as may
# LEAVE_OUT, a pattern for the names of tests that cannot apply to the system under test.

# expect_status STATUS COMMAND...: runs it, and keeps what it prints in the files out and err.
expect_status() {
    local status=0
    "${@:2}" >out 2>err || status=$?
    if ((status != $1)); then
        echo "status $status, not $1, from: ${*:2}"
        cat out err
        return 1
    fi
}

# expect_text FILE TEXT
expect_text() {
    if ! grep -qF -- "$2" "$1"; then
        echo "\"$2\" is not in $1:"
        head -n 60 "$1"
        return 1
    fi
}

# Runs set_up, if there is one, in the folder $scratch, and then each test in a folder under that.
run_all_tests() {
    local name failed=0
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cd "$scratch" || return
    set -Eeuo pipefail
    trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: failed: $BASH_COMMAND"' ERR
    if declare -F set_up >/dev/null; then
        set_up
    fi
    for name in $(compgen -A function test_); do
        if [[ -v LEAVE_OUT && $name =~ $LEAVE_OUT ]]; then
            echo "left out $name"
            continue
        fi
        mkdir "$name"
        (cd "$name" && "$name") &
        if wait $!; then
            echo "ok      $name"
        else
            echo "FAILED  $name"
            failed=1
        fi
    done
    trap - ERR
    return "$failed"
}
