name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    # .ci/run installs Debian's packages. Ubuntu has Chromium only as a snap.
    container: golang:1.26-trixie
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # The checkout belongs to another user than the container's, and go build asks git about it.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      # For Neovim and actionlint, without which their tests are skipped.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: .ci/run
        env:
          GOTOOLCHAIN: auto
