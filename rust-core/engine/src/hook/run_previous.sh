#!/bin/sh
# Written by `linesman hook install`, to run the hook that was here before.
hooks=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) || exit
previous=$hooks/pre-commit.before-linesman
[ -x "$previous" ] || exit 0
grep -qi -e basename -e '{0##' "$previous" || exec "$previous" "$@"
# It seems to go by its own name, so it runs from a likeness of this folder where it has the old one.
likeness=$(mktemp -d "$hooks.XXXXXX") || exit
trap 'rm -rf "$likeness"' EXIT
trap 'exit 1' HUP INT TERM
ln -s "$hooks"/* "$likeness" && mv -f "$likeness/pre-commit.before-linesman" "$likeness/pre-commit" &&
    "$likeness/pre-commit" "$@"
