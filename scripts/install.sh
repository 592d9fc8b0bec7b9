#!/bin/sh
# install.sh PROGRAM FOLDER: lays out the command, its man page, its completions and the manual.
set -eu
program=$1
root=$2
cd "$(dirname "$0")/.."

install -D -s "$program" "$root/bin/halation"

generate() {
    file=$root/share/$1
    shift
    mkdir -p "$(dirname "$file")"
    "$program" "$@" >"$file"
}

generate man/man1/halation.1 manual
generate bash-completion/completions/halation completions bash
generate "zsh/${ZSH_FOLDER:-site-functions}/_halation" completions zsh
generate fish/vendor_completions.d/halation.fish completions fish

mkdir -p "$root/share/doc/halation"
cp -R README.md CHANGELOG.md LICENSE docs "$root/share/doc/halation/"
