name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  stage:
    name: ${{ matrix.stages }}
    runs-on: ubuntu-latest
    # The rig takes its drivers from Debian.
    container: rust:1-bookworm
    timeout-minutes: 25
    strategy:
      fail-fast: false
      matrix:
        stages:
          - lint
          - test examples checked opencv mesa25 angle old_cache
          - outside classify
          - arm64 spills
          - armv7
          - platforms android api msrv
          - asan
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The stage old_cache builds an old commit.
      - run: rustup component add clippy rustfmt
      - run: scripts/ci ${{ matrix.stages }}
