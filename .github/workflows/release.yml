# Tests on each system, builds every package, tries them on each system, and drafts a release.
# Publishing to npm, PyPI and Homebrew is left to a person.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  package:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: |
          rustup update stable
          rustup target add aarch64-unknown-linux-musl x86_64-apple-darwin aarch64-apple-darwin x86_64-pc-windows-gnu
          sudo apt-get update
          sudo apt-get install -y gcc-mingw-w64-x86-64
          python3 -m venv "$RUNNER_TEMP/zig"
          "$RUNNER_TEMP/zig/bin/pip" install ziglang==0.17.1 cargo-zigbuild==0.24.1
          echo "$RUNNER_TEMP/zig/bin" >> "$GITHUB_PATH"
      - run: scripts/package --download-url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
      - name: The tag is the crate's version
        run: test -f "target/packages/monban-${GITHUB_REF_NAME#v}.tgz"
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            target/packages/*
            !target/packages/claude-plugin

  try:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, system: linux-x64 }
          - { runner: ubuntu-24.04-arm, system: linux-arm64 }
          - { runner: macos-15, system: darwin-arm64 }
          - { runner: macos-15-intel, system: darwin-x64 }
          - { runner: windows-2025, system: win32-x64 }
    runs-on: ${{ matrix.runner }}
    env:
      SYSTEM: ${{ matrix.system }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: packages
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: npm
        run: |
          npm install --global --offline "./monban-${GITHUB_REF_NAME#v}.tgz" ./monban-"$SYSTEM"-*.tgz
          monban install claude
          monban doctor
          monban uninstall
          npm uninstall --global monban "monban-$SYSTEM"
      - name: The wheel
        run: |
          python -m pip install --no-index --find-links . monban
          monban install claude
          monban doctor

  release:
    needs: [test, try]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: packages
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
