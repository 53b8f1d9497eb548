name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    name: ${{ matrix.os }}
    strategy:
      fail-fast: false
      # A package carries the Node and the native modules of the machine that builds it.
      matrix:
        os: [ubuntu-24.04, macos-latest, macos-26-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 24, package-manager-cache: false }
      # A module that was compiled here would need this runner's glibc, so the compiler is denied its Python.
      - run: npm ci
        env: { NODE_GYP_FORCE_PYTHON: none }
      - name: Check that the SQLite for an older glibc was downloaded
        if: runner.os == 'Linux'
        run: node -e "new (require('better-sqlite3'))()"
      - run: npm run package
        env:
          CSC_LINK: ${{ runner.os == 'macOS' && secrets.MAC_CERTIFICATE || '' }}
          CSC_KEY_PASSWORD: ${{ runner.os == 'macOS' && secrets.MAC_CERTIFICATE_PASSWORD || '' }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ secrets.APPLE_APP_SPECIFIC_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          WIN_CSC_LINK: ${{ secrets.WINDOWS_CERTIFICATE }}
          WIN_CSC_KEY_PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
      - name: Install the deb, whose AppArmor profile allows Chromium's sandbox
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y --no-install-recommends ./release/*.deb
          echo DECKHAND_TEST_INSTALLED_APP=/usr/bin/deckhand-desktop >> "$GITHUB_ENV"
          Xvfb :99 &
          echo DISPLAY=:99 >> "$GITHUB_ENV"
      - name: Smoke-test the packaged app
        run: npm run test:slow -- test/e2e/packaged-app
        env: { DECKHAND_TEST_NO_SKIPS: '1' }
      - if: runner.os == 'Linux'
        run: npm pack --pack-destination release
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          if-no-files-found: error
          path: |
            release/*.AppImage
            release/*.deb
            release/*.dmg
            release/*.exe
            release/*.tgz

  draft:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with: { path: packages, merge-multiple: true }
      - run: sha256sum -- * > ../SHA256SUMS
        working-directory: packages
      - run: gh release create "$GITHUB_REF_NAME" packages/* SHA256SUMS --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
