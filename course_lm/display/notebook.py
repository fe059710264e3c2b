"""The book's look in a notebook: its figures, tables, warnings and errors."""

import warnings

import numpy as np
import pandas as pd

from course_lm.display.fingerprint import describe_figure
from course_lm.display.kernel import running_kernel
from course_lm.display.marks import GROUP_COLORS


def use_course_style() -> None:
    """Give this notebook the look of the book. Nothing else in the module changes a setting.

    Tables show six significant digits, warnings show their message without a file's path, and
    figures get the book's size and colours. The stored values keep every digit. An error shows
    your own line, its message and a line of advice; ``%tb`` then shows the whole traceback.

    Examples
    --------
    >>> clm.use_course_style()
    >>> clm.lm("CWD.BASA ~ RIP.DENS", clm.load_data("lakes")).confint()
                    lower    upper
    (Intercept)  -142.747 -11.4514
    RIP.DENS    0.0652587 0.165773
    """
    from matplotlib import pyplot, rcParams, rcsetup
    from matplotlib.figure import Figure

    from course_lm.display.short_errors import shorten_errors

    shell = running_kernel()
    if shell:
        shorten_errors(shell)
        pyplot.close(pyplot.figure())  # starts the backend, which resets styles and formatters
        as_text = shell.display_formatter.formatters["text/plain"]
        as_text.for_type(Figure, lambda figure, out, _: out.text(describe_figure(figure)))
        for number in (float, np.float64):
            as_text.for_type(number, lambda value, out, _: out.text(f"{value:.7g}"))
        as_text.for_type(np.int64, lambda value, out, _: out.text(str(value)))
    rcParams.update(
        {
            "figure.figsize": (6.4, 4),
            "figure.dpi": 110,
            "figure.facecolor": "white",
            "figure.constrained_layout.use": True,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlesize": "medium",
            "axes.prop_cycle": rcsetup.cycler(color=GROUP_COLORS),
            "font.size": 11,
            "legend.frameon": False,
        }
    )
    pd.set_option("display.float_format", "{:.6g}".format)
    np.set_printoptions(precision=6)
    warnings.formatwarning = message_alone


def message_alone(
    message: Warning | str,
    category: type[Warning],
    filename: str,
    lineno: int,
    line: str | None = None,
) -> str:
    """Word a warning without the path of the file that gave it."""
    return f"{category.__name__}: {message}\n"
