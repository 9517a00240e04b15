# NOT YET RUN. No CI service has run this workflow, and udonc has been run only on Linux.
# Try it by hand (workflow_dispatch), which builds and tests but releases nothing, before the first tag.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # With its own C runtime, it needs no Visual C++ redistributable.
          - { os: windows-latest, target: x86_64-pc-windows-msvc, flags: -C target-feature=+crt-static }
          - { os: macos-latest, target: aarch64-apple-darwin }
          # An older glibc, so that it runs on more systems.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
    runs-on: ${{ matrix.os }}
    env:
      NAME: udonc-${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: cargo test --locked
      - run: cargo install --locked --path compiler/udonc --root installed
      - name: Test the examples with the installed command
        run: installed/bin/udonc test examples
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$(installed/bin/udonc --version)" = "udonc ${GITHUB_REF_NAME#v}"
      - name: Pack
        run: |
          mkdir "$NAME" archives
          cp -r installed/bin/* README.md LICENSE-* docs examples "$NAME"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "archives/$NAME.zip" "$NAME"
          else
            tar czf "archives/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.NAME }}
          path: archives/*

  draft:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum udonc-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes udonc-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
