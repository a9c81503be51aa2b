name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04 # a later release may rename the packages that the tests install
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        target: [lint, test, parity, parity-java, test-install, test-browsers]
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # the install tests clone this checkout
      - if: matrix.target == 'test-install'
        uses: actions/setup-python@v7
        with:
          python-version: "3.15" # it stays on the PATH, as python3.15
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
      - if: matrix.target == 'parity-java'
        uses: actions/setup-java@v6
        with:
          distribution: temurin
          java-version: "17"
          cache: maven
      - if: matrix.target == 'test-install'
        run: sudo apt-get update && sudo apt-get install -y nginx
      - if: matrix.target == 'test'
        run: sudo apt-get update && sudo apt-get install -y librsvg2-bin
      - run: make ${{ matrix.target }}
