name: Tests
on: [push, pull_request]
permissions:
  contents: read
jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      # Pyright needs the back ends that the adapters import.
      - run: pip install -e '.[lint,docs,cluster,probe,neural,stanza,supar,uuparser,combo]'
      - run: pip install --no-deps uuparser==2.4
      - run: ruff check
      - run: ruff format --check
      - run: basedpyright
      - run: mkdocs build --strict
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        python-version: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python-version }}
      - run: pip install -e '.[test]' && pytest -n auto
