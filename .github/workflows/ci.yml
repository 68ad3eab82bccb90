name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    # Debian 12, whose RDKit the bundled models were built with.
    runs-on: ubuntu-latest
    container: rust:1-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install -y python3-venv && rustup component add clippy rustfmt
      - run: .ci/run

  recent-rdkit:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      CARGO_INCREMENTAL: 0
      CARGO_PROFILE_DEV_DEBUG: false
    steps:
      - uses: actions/checkout@v4
      # The runner has Rust, a C++ compiler and, in this folder, conda.
      - run: echo "$CONDA/bin" >> "$GITHUB_PATH"
      - run: make test-recent
