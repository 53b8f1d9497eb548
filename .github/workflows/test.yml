name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  everything:
    name: Every check, with real clients
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 20, cache: npm }
      - uses: mamba-org/setup-micromamba@v3
      - name: Allow the namespaces in which tests cut off the network
        run: npm run allow-sandbox -- /usr/bin/unshare
      - run: npm install --global npm@11
      - run: .ci/run

  systems:
    name: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 24, cache: npm }
      - run: npm ci
      - run: npx install-electron
      - if: runner.os == 'Linux'
        run: |
          npm run allow-sandbox
          Xvfb :99 &
          echo DISPLAY=:99 >> "$GITHUB_ENV"
      - run: npm run test:desktop
      - run: npm test
        if: ${{ !cancelled() }}

  no-compiler:
    name: Node ${{ matrix.node }} on ${{ matrix.os }}, with no compiler
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
        node: ['20.19.0', '22.12.0', '24', 'latest']
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: '${{ matrix.node }}', cache: npm }
      # The runners have a compiler, which would stand in for a binary that is no longer published.
      - run: npm ci
        env: { NODE_GYP_FORCE_PYTHON: none }
      - run: npm test -- test/platform/sqlite-library test/build/installing
