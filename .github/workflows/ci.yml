name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        command: [test, wine]
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: ./dev ${{ matrix.command }}

  others:
    runs-on: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo test --locked

  # Only macOS can link for macOS, and only Linux for Linux, so they hand each other their players.
  macos-player:
    if: github.event_name == 'workflow_dispatch' || github.ref_type == 'tag'
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: ./dev players macos
      - uses: actions/upload-artifact@v4
        with: { name: macos-player, path: target/players }

  linux-and-windows-archives:
    needs: [linux, others, macos-player]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { name: macos-player, path: target/players }
      - run: rustup update stable
      - run: ./dev dist linux windows
      - uses: actions/upload-artifact@v4
        with: { name: players, path: target/players }
      - uses: actions/upload-artifact@v4
        with: { name: linux-and-windows-archives, path: target/dist }

  macos-archive:
    needs: linux-and-windows-archives
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { name: players, path: target/players }
      - run: rustup update stable
      - run: ./dev dist macos
      - uses: actions/upload-artifact@v4
        with: { name: macos-archive, path: target/dist }
