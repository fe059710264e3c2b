"""Find out whether we run in a notebook."""

import sys
from typing import Any


def running_kernel() -> Any:
    """Return IPython's shell, or None outside a notebook."""
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()
