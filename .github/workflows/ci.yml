# Each change runs .ci/run. Once a week, the tests also run with the newest CUDA and CMake, so that
# we hear of a new target or a changed behaviour before our users do.
name: CI

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      image: debian:12
      options: --init
    defaults:
      run:
        shell: bash
    steps:
      - run: |
          apt-get update -qq
          apt-get install -qq --no-install-recommends ca-certificates git python3-pip python3-venv
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - if: github.event_name == 'pull_request' || github.event_name == 'push'
        run: .ci/run
      - if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
        run: scripts/test --newest
