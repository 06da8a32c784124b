name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: ${{ matrix.os }}, Node ${{ matrix.node }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-latest
            node: 24
            display: xvfb-run --auto-servernum
            app: dist/linux-unpacked/spirscope
          - os: windows-latest
            node: 24
            app: dist/win-unpacked/SpirScope.exe
          - os: macos-latest
            node: 24
            app: dist/mac-arm64/SpirScope.app/Contents/MacOS/SpirScope
          # The oldest supported Node has an SQLite driver of its own, and cannot run Electron's installer.
          - os: ubuntu-latest
            node: '20.19'
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - name: Install micromamba, with which the tests get SPIRV-Tools and glslang
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Install the CPU Vulkan driver and the other programs of the tests
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq mesa-vulkan-drivers libvulkan1 glslc spirv-cross
          sudo apt-get install -y -qq python3-renderdoc vulkan-tools xvfb xauth

      - run: npm test
      - run: npm run typecheck
      - run: npm run typecheck:tests
      - run: npm run lint
      - run: npm run format:check
      - run: node scripts/check-manual.js
      - name: Install from a tarball and from Git
        run: node scripts/check-install.js

      - name: Let Chromium's sandbox start
        if: matrix.app && runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Test the desktop app
        if: matrix.app
        run: |
          npx install-electron
          ${{ matrix.display }} npx playwright test electron.spec
        env:
          SPIRSCOPE_NEEDS_ELECTRON: 'true'
      - name: Package the desktop app
        if: matrix.app
        run: npm run package
        env:
          # Or a pull request's build stays unsigned, and Apple silicon does not start it. The signature is ad hoc.
          CSC_FOR_PULL_REQUEST: 'true'
      - name: Test the packaged app
        if: matrix.app
        run: ${{ matrix.display }} npx playwright test electron.spec
        env:
          SPIRSCOPE_NEEDS_ELECTRON: 'true'
          SPIRSCOPE_APP: ${{ matrix.app }}
      - uses: actions/upload-artifact@v4
        if: matrix.app
        with:
          name: spirscope-${{ runner.os }}
          path: dist/spirscope-*
          if-no-files-found: error
