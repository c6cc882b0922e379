#!/usr/bin/env bash
# Runs each argument as a command that prints TAP, and ends with the totals.
set -u
export CMOCKA_MESSAGE_OUTPUT=TAP
log=$(mktemp)
trap 'rm -f "$log"' EXIT

passed=0 failed=0 skipped=0
for suite in "$@"; do
    started=$SECONDS
    bash -c "$suite" >"$log" 2>&1
    status=$?
    # cmocka 1.1.5 writes a skipped test as "not ok N # SKIP".
    skips=$(grep -cE '^(not )?ok .*# SKIP' "$log")
    oks=$(grep -E '^ok ' "$log" | grep -vc '# SKIP')
    fails=$(grep -E '^not ok ' "$log" | grep -vc '# SKIP')
    # A suite that dies, or runs nothing, has failed whatever it printed.
    if ((fails == 0 && (status != 0 || oks + skips == 0))); then
        fails=1
    fi
    printf '%4d ok %3d bad %3d skip %4d s  %s\n' "$oks" "$fails" "$skips" $((SECONDS - started)) "$suite"
    if ((fails > 0)); then
        grep -v '^ok ' "$log"
    elif ((oks > 0)); then
        grep -E '^(not )?ok .*# SKIP' "$log" | sed -E 's/^(not )?ok [0-9]* *-? */        /'
    fi
    ((passed += oks, failed += fails, skipped += skips))
done
echo "$passed passed, $failed failed, $skipped skipped"
((failed == 0))
