#!/usr/bin/env bash
# Runs each test program on the GPU under compute-sanitizer's tools, or those in TOOLS, and prints TAP.
set -u
export LANEWISE_DEVICE=gpu LANEWISE_LIGHT=1 CMOCKA_MESSAGE_OUTPUT=TAP

# Without a usable GPU every test skips itself, and the program still exits with 0.
some_test_ran() {
    grep -E '^(not )?ok ' | grep -qv '# SKIP'
}

sanitize() {
    local tool=$1 program=$2 output
    if ! command -v compute-sanitizer >/dev/null; then
        echo "ok - $tool $program # SKIP no compute-sanitizer"
    elif output=$(compute-sanitizer --tool "$tool" --error-exitcode 1 "$program" 2>&1) &&
        some_test_ran <<<"$output"; then
        echo "ok - $tool $program"
    else
        echo "not ok - $tool $program"
        tail -n 40 <<<"$output" | sed 's/^/# /'
    fi
}

for program in "$@"; do
    if ! "$program" 2>&1 | some_test_ran; then
        echo "ok - compute-sanitizer $program # SKIP no GPU"
        continue
    fi
    # Side by side, since racecheck spends its time on the host.
    for tool in ${TOOLS:-memcheck racecheck synccheck}; do
        sanitize "$tool" "$program" &
    done
    wait
done
