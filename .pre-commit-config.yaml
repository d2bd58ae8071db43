# These hooks use the ruff of your environment, which is the one that CI runs: pip install -e '.[lint]'
repos:
  - repo: local
    hooks:
      - id: lint
        name: Lint, and fix what ruff can
        language: system
        entry: ruff check --fix
        files: \.pyi?$
      - id: format
        name: Format
        language: system
        entry: ruff format
        files: \.pyi?$
