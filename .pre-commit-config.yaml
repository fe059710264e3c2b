# The hooks use the tools in .venv, so their versions are those of uv.lock. Run `make lint` once first.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix
        language: system
        types_or: [python, jupyter]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format
        language: system
        types_or: [python, jupyter]
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy
        language: system
        files: ^course_lm/.*\.py$
        pass_filenames: false
      - id: prose
        name: notebooks are run, and their prose agrees
        entry: .venv/bin/pytest -q tests/book/test_verification.py -k stored_notebook
        language: system
        types: [jupyter]
        pass_filenames: false
