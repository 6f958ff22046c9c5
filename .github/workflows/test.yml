name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          # This installs Xvfb and Mesa, plays the game in a window, and lints it too.
          - { system: ubuntu-24.04, command: .ci/run }
          - { system: windows-latest, command: cargo test --locked }
          - { system: macos-latest, command: cargo test --locked }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile default
      - run: rustup default 1.95
      - run: ${{ matrix.command }}
