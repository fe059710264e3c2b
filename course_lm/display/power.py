"""``box_cox``, and how its result shows itself."""

from typing import TYPE_CHECKING

import numpy as np

from course_lm.diagnostics.box_cox import PowerEstimate, estimate_power
from course_lm.display.marks import COLORS, axes_or_new
from course_lm.model.fit import Fit

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class BoxCox(PowerEstimate):
    """What ``box_cox`` returns: ``power``, ``lower``, ``upper``, ``profile`` and ``plot()``."""

    def __repr__(self) -> str:
        interval = f"{100 * self.level:g}% interval {self.lower:.3f} to {self.upper:.3f}"
        return f"Box-Cox power {self.power:.3f}, {interval}"

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Plot the log-likelihood against the power, with the interval shaded."""
        ax, profile = axes_or_new(ax), self.profile["log_likelihood"]
        ends = np.clip([self.lower, self.upper], profile.index[0], profile.index[-1])
        label = f"{100 * self.level:g}% interval"
        ax.axvspan(ends[0], ends[1], color=COLORS["fit"], alpha=0.15, linewidth=0, label=label)
        ax.plot(profile.index, profile, color=COLORS["data"])
        ax.axvline(self.power, color=COLORS["fit"], label=f"best power, {self.power:.2f}")
        ax.set(xlabel="Power of the response (0 is the log)", ylabel="Log-likelihood")
        ax.legend()
        return ax


def box_cox(fit: Fit, *, level: float = 0.95) -> BoxCox:
    """Find the power of the response that best suits the model, with its interval.

    The power 1 is the response as it is, 0.5 its root, 0 its log and -1 its reciprocal. Choose a
    simple power within the interval. In R: ``MASS::boxcox(fit)``.

    Parameters
    ----------
    fit : LinearModel
        With a positive response.
    level : float

    Examples
    --------
    >>> clm.lm("food ~ income", clm.load_data("engel")).box_cox()
    Box-Cox power ..., 95% interval ... to ...
    """
    power, lower, upper, log_likelihood = estimate_power(fit, level)
    return BoxCox(power, lower, upper, level, log_likelihood)
