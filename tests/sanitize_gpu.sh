#!/usr/bin/env bash
# Runs each test program on the GPU under compute-sanitizer's tools, and prints TAP.
set -u
export LANEWISE_DEVICE=gpu
number=0
for program in "$@"; do
    for tool in memcheck racecheck synccheck; do
        name="$((++number)) - $tool $program"
        if ! command -v compute-sanitizer >/dev/null; then
            echo "ok $name # SKIP no compute-sanitizer"
            continue
        fi
        output=$(compute-sanitizer --tool "$tool" --error-exitcode 1 "$program" 2>&1)
        status=$?
        if grep -q '# SKIP' <<<"$output" && ! grep -vF '# SKIP' <<<"$output" | grep -qE '^(not )?ok '; then
            echo "ok $name # SKIP no GPU"
        elif ((status == 0)); then
            echo "ok $name"
        else
            echo "not ok $name"
            tail -n 40 <<<"$output" | sed 's/^/# /'
        fi
    done
done
