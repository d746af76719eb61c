#!/usr/bin/env bash
# The GitHub Action: installs the release that matches this copy of it, and runs `linesman pr`.
set -euo pipefail

case "$RUNNER_OS-$RUNNER_ARCH" in
  Linux-X64) platform=linux-x86_64 ;;
  Linux-ARM64) platform=linux-aarch64 ;;
  Windows-X64) platform=windows-x86_64 ;;
  macOS-ARM64) platform=macos-aarch64 ;;
  macOS-X64) platform=macos-x86_64 ;;
  *) echo "::error::Linesman has no release for $RUNNER_OS on $RUNNER_ARCH." && exit 2 ;;
esac
archive=linesman-$platform.tar.gz
version=$(sed -n 's/^version = "\(.*\)".*/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")
releases=${INPUT_RELEASES:-https://github.com/$ACTION_REPOSITORY/releases/download/v$version}

# Outside the checkout, whose files are the pull request's.
folder=$(mktemp -d "$RUNNER_TEMP/linesman.XXXXXX")
(
  cd "$folder"
  curl --fail --silent --show-error --location --retry 3 --remote-name-all "$releases/$archive" "$releases/SHA256SUMS"
  if [ "$RUNNER_OS" = macOS ]; then check=(shasum -a 256); else check=(sha256sum); fi
  grep " $archive\$" SHA256SUMS | "${check[@]}" --check
  tar -xzf "$archive"
)
echo "$folder" >> "$GITHUB_PATH"

# In a container the checkout belongs to another user. Older gits take this from a global file only.
if [ "$RUNNER_OS" = Linux ]; then
  git config --file "$folder/gitconfig" include.path "${GIT_CONFIG_GLOBAL:-$HOME/.gitconfig}"
  git config --file "$folder/gitconfig" safe.directory "$(pwd -P)"
  export GIT_CONFIG_GLOBAL=$folder/gitconfig
fi

arguments=(pr)
if [ -n "$INPUT_NUMBER" ]; then arguments+=("$INPUT_NUMBER"); fi
if [ "$INPUT_DRY_RUN" = true ]; then arguments+=(--dry-run); fi
if [ "$INPUT_DEEP" = true ]; then arguments+=(--deep); fi
if [ "$INPUT_AFRESH" = true ]; then arguments+=(--afresh); fi
# Split at line ends only. A pattern that matches nothing stays, so that the review says so.
IFS=$'\n'
for file in $INPUT_TEST_RESULTS; do arguments+=("--tests=$file"); done
exec "$folder/linesman" "${arguments[@]}"
