# A tag such as v0.1.0 becomes a draft release with a program for each platform.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  install:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # Cargo cannot install from a shallow clone.
      - uses: dtolnay/rust-toolchain@1.95.0
      - name: Allow the namespace that the offline runs use
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/install

  build:
    strategy:
      matrix:
        include:
          # An older Ubuntu, so that the program asks for an older glibc.
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-22.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-22.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          # Spares users the Visual C++ runtime.
          - { target: x86_64-pc-windows-msvc, runner: windows-2022, rustflags: -Ctarget-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      CARGO_PROFILE_RELEASE_STRIP: symbols
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
      - run: cargo install --locked --path crates/quipdesk --target ${{ matrix.target }} --root built
      - name: Check that it is the tagged version and writes
        run: |
          test "$(built/bin/quipdesk --version)" = "quipdesk ${GITHUB_REF_NAME#v}"
          built/bin/quipdesk "Airlines raise baggage fees again" | grep '^ 1\. '
          built/bin/quipdesk satire "Airlines raise baggage fees again" | grep '^ 1\. '
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: built/bin

  publish:
    needs: [ci, install, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: actions/download-artifact@v4
        with:
          path: built
      - name: Make the archives
        run: |
          for folder in built/*; do .ci/archive "${folder#built/}" "$folder"/quipdesk*; done
          cd target/dist
          sha256sum quipdesk-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" target/dist/* --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
