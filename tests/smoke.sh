#!/usr/bin/env bash
# Takes a command line that is about to ship through a review, a fix and a guarded commit, on any system.
set -euo pipefail

linesman="$(cd "$(dirname "$1")" && pwd)/$(basename "$1")"
sample="$(cd "$(dirname "$0")/../UnityPackage/Samples~/FirstReview" && pwd)"
scratch="$(mktemp -d)"
trap 'cd / && rm -rf "$scratch"' EXIT
mkdir -p "$scratch/My game/Assets"
cd "$scratch/My game"
export HOME="$scratch" XDG_DATA_HOME="$scratch" XDG_CACHE_HOME="$scratch" XDG_CONFIG_HOME="$scratch"

findings() { "$linesman" review --format json "$@" | jq --join-output '.findings | length'; }
commit() { git -c user.name=Test -c user.email=test@example.com commit --quiet --message "$1"; }
fail() { echo "$1" >&2 && exit 1; }

git init --quiet
echo Library/ > .gitignore
git add --all
commit "Start"
cp "$sample"/*.cs Assets/
git add --all
found="$(findings)"
[ "$found" -gt 0 ] || fail "The sample's mistakes were not found."
[ "$(findings --staged)" -eq "$found" ] || fail "The staged change has other findings than the files."
[ "$(findings --fix)" -lt "$found" ] || fail "No fix was applied."
grep --quiet CompareTag Assets/Turret.cs || fail "The fix is not on disk."

"$linesman" hook install
git add --all
commit "Add a turret" || fail "The hook stopped a commit that passes the gate."
echo 'class Baker : UnityEngine.MonoBehaviour { void Start() { UnityEditor.AssetDatabase.Refresh(); } }' > Assets/Baker.cs
git add --all
if commit "Break the build"; then fail "The hook let a blocker through."; fi
echo "Passed."
