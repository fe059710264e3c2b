"""Find out whether we run in a notebook, and in which."""

import sys
from pathlib import Path
from typing import Any


def running_kernel() -> Any:
    """Return IPython's shell, or None outside a notebook."""
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def running_cell() -> str:
    """Return the id of the cell that is running, which stays the same when it is edited."""
    request = getattr(running_kernel(), "parent_header", None) or {}
    return request.get("metadata", {}).get("cellId", "")


def notebook_path() -> Path | None:
    """Return the notebook's file, which VS Code and JupyterLab each leave in a variable."""
    variables = shell.user_ns if (shell := running_kernel()) else {}
    name = variables.get("__vsc_ipynb_file__") or variables.get("__session__")
    return Path(name).absolute() if name else None
