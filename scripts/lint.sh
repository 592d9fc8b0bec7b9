#!/bin/sh
# Checks the style of all code. With --fix, it formats the code instead.
set -eu
cd "$(dirname "$0")/.."

swift_sources='Package.swift Sources Tests Benchmarks examples'
page=Sources/Studio/Page
ruff=.build/studio/bin/ruff

# Only Debian's own Node knows where Debian keeps modules.
export NODE_PATH=/usr/share/nodejs

c_sources() {
    find Sources Tests -name '*.[ch]' -o -name '*.[ch]pp'
}

# shellcheck disable=SC2086 # The list is meant to be split.
if [ "${1:-}" = --fix ]; then
    swift format --in-place --parallel --recursive $swift_sources
    c_sources | xargs clang-format-19 -i
    [ ! -x $ruff ] || $ruff format --quiet Tests Benchmarks
else
    swift format lint --strict --parallel --recursive $swift_sources
    c_sources | xargs clang-format-19 --dry-run --Werror
    shellcheck scripts/*.sh Benchmarks/GPU/run.sh .ci/run
    eslint --format unix $page
    tsc --checkJs --project $page/jsconfig.json
    $ruff check --quiet Tests Benchmarks
    $ruff format --check --quiet Tests Benchmarks
fi
