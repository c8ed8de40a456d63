name: Release

# A manual run builds and tries every target without publishing anything.
on:
  release:
    types: [published]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  executable:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux-x64, runner: ubuntu-24.04 }
          - { target: linux-arm64, runner: ubuntu-24.04-arm }
          - { target: macos-x64, runner: macos-15-intel }
          - { target: macos-arm64, runner: macos-15 }
          - { target: windows-x64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      # With no --target the build is for the runner itself, so it always runs its output.
      - name: Build, then review, commit and push with the executable
        run: npm run build:binary -- --online
      - name: Check that the runner is the target
        env:
          TARGET: ${{ matrix.target }}
        run: grep "smart-commit-host-agent-$TARGET" dist-binaries/SHA256SUMS
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.target }}
          path: |
            dist-binaries/smart-commit-host-agent-*
            dist-binaries/NOTICES-*
          if-no-files-found: error

  tarball:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - name: Check that the tag is the package's version
        if: github.event_name == 'release'
        run: test "${GITHUB_REF_NAME#v}" = "$(jq -r .version package.json)"
      - run: npm run test:install
      - run: npm run tarball
      - uses: actions/upload-artifact@v5
        with:
          name: tarball
          path: smart-commit-host-agent-*.tgz
          if-no-files-found: error

  attach:
    if: github.event_name == 'release'
    needs: [executable, tarball]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
      - run: sha256sum smart-commit-host-agent-* > SHA256SUMS
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release upload "$GITHUB_REF_NAME" ./* --clobber --repo "$GITHUB_REPOSITORY"
