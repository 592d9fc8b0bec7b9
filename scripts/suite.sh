#!/bin/bash
# Runs `swift test` with these arguments. The failures are repeated last, where a log's end shows them.
set -eu -o pipefail

log=$(mktemp)
trap 'rm -f "$log"' EXIT
if ! swift test --disable-xctest "$@" 2>&1 | tee "$log"; then
    echo
    grep -E 'recorded an issue|Fatal error|Program crashed' "$log" | cut -c1-600 | head -20
    exit 1
fi
