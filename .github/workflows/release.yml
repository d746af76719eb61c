name: Release

# A tag such as v0.1.0 publishes. A manual run only builds and tests.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: release

env:
  # The workspace's rust-version.
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  binaries:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: windows-x86_64, runner: windows-2025 }
          - { platform: macos-aarch64, runner: macos-15 }
          - { platform: macos-x86_64, runner: macos-15-intel }
          - { platform: linux-x86_64, runner: ubuntu-24.04 }
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - name: Install micromamba, which installs Mono and zig
        if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Let bubblewrap and Chromium make their sandboxes
        if: runner.os == 'Linux'
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - name: Run every test
        if: runner.os == 'Linux'
        run: cargo xtask test
      - name: Run the tests of the parsers and the rules
        if: runner.os != 'Linux'
        run: cargo test --locked -p linesman-csharp -p linesman-unity -p linesman-analysis -p linesman-rules
      - run: cargo xtask binaries "$PLATFORM"
      - name: Review, fix and guard a commit with the command line that will ship
        run: tests/smoke.sh "target/binaries/$PLATFORM/linesman"
      - name: Run the C client against the library that will ship
        run: |
          case "$RUNNER_OS" in
            Windows) cp "target/binaries/$PLATFORM/linesman_native.dll" . && flags=(-static linesman_native.dll) ;;
            *) flags=("-Ltarget/binaries/$PLATFORM" -llinesman_native "-Wl,-rpath,$PWD/target/binaries/$PLATFORM") ;;
          esac
          gcc -std=c11 -pthread -Ibindings tests/c/abi_test.c tests/c/client.c "${flags[@]}" -o abi_test
          ./abi_test "$PWD/tests/c/project"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: target/binaries/${{ matrix.platform }}
          if-no-files-found: error

  # These were written on Linux, and many assume its paths or tools. So they hold no release back.
  other-systems:
    name: Rust tests on ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-2025, macos-15]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo xtask test rust

  package:
    needs: binaries
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # With the earlier releases on the upm branch.
          fetch-depth: 0
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/download-artifact@v5
        with:
          pattern: "{windows,macos,linux}-*"
          path: target/binaries
      - name: Build the command line for CI on ARM, where Unity has no Editor
        run: cargo xtask binaries linux-aarch64
      - name: Build and check the package, and commit it to the upm branch
        run: |
          if git show-ref --quiet refs/remotes/origin/upm; then git branch upm origin/upm; fi
          cargo xtask package --binaries target/binaries --upm .
          git bundle create target/upm.bundle upm --tags='upm/*'
      - name: Review the sample through the package's own C#
        run: cargo xtask editor-review samples/CoinRush --package target/package/*.tgz
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: target/package
      - uses: actions/upload-artifact@v4
        with:
          name: upm
          path: target/upm.bundle

  unity:
    needs: package
    uses: ./.github/workflows/unity.yml
    secrets: inherit

  publish:
    needs: unity
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: target/package
      - uses: actions/download-artifact@v5
        with:
          name: upm
          path: target
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          if [ ! -f "target/package/com.linesman.editor-${GITHUB_REF_NAME#v}.tgz" ]; then
            echo "::error::The tag $GITHUB_REF_NAME is not the version in Cargo.toml."
            exit 1
          fi
          git fetch target/upm.bundle upm:upm "refs/tags/upm/$GITHUB_REF_NAME:refs/tags/upm/$GITHUB_REF_NAME"
          gh auth setup-git
          git push --atomic origin refs/heads/upm "refs/tags/upm/$GITHUB_REF_NAME"
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes target/package/*
