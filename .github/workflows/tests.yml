name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, ubuntu-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      # The Windows runner has core.autocrlf on, as most designers do. .gitattributes keeps this checkout's line ends.
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Make a virtual environment
        shell: bash
        # The tests look for `gamedata` beside the interpreter, which on Windows is so only in such an environment.
        run: |
          python -m venv .venv
          if [ "$RUNNER_OS" = Windows ]; then cygpath -w "$PWD/.venv/Scripts"; else echo "$PWD/.venv/bin"; fi >> "$GITHUB_PATH"
      - run: python -m pip install --editable ".[dev]"
      - run: gamedata check
      - run: pytest -n auto
