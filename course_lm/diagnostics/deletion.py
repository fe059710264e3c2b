"""What would change if each row were left out, by algebra and without refitting."""

import numpy as np
import pandas as pd

from course_lm.arrays import Vector
from course_lm.model.fit import Fit, coefficient_labels, is_perfect, require_fit
from course_lm.model.rows import leverage, q_blocks, weighted_residuals
from course_lm.model.tables import table
from course_lm.solver.householder import column_lengths


def influence(fit: Fit) -> pd.DataFrame:
    """Return six measures of how unusual each row is, and how much it matters.

    With h the leverage, e the residual and s the RSE without the row:

    - ``leverage``: h, how much a row's own response counts in its fitted value
    - ``rstandard``: e / (RSE √(1 - h))
    - ``rstudent``: e / (s √(1 - h))
    - ``cooks_distance``: rstandard² h / (p (1 - h))
    - ``dffits``: rstudent √(h / (1 - h))
    - ``covratio``: (s / RSE)^(2p) / (1 - h)

    All but the leverage are NaN where h is 1, or the fit is perfect. Rows of weight zero are left
    out. In R: ``hatvalues``, ``rstandard``, ``rstudent``, ``cooks.distance``, ``dffits`` and
    ``covratio``.

    Parameters
    ----------
    fit : LinearModel

    Examples
    --------
    >>> fit = clm.lm("y ~ x", {"x": [1, 2, 3, 4, 10], "y": [1, 3, 2, 4, 3]})
    >>> clm.influence(fit)["leverage"].round(2).tolist()
    [0.38, 0.28, 0.22, 0.2, 0.92]
    """
    h, room, rstandard, rse_ratio = deletion_basics(fit)
    with np.errstate(divide="ignore", invalid="ignore"):
        rstudent, odds = rstandard / rse_ratio, h / room
        return table(
            fit.counted.index,
            leverage=h,
            rstandard=rstandard,
            rstudent=rstudent,
            cooks_distance=rstandard**2 * odds / fit.rank,
            dffits=rstudent * np.sqrt(odds),
            covratio=rse_ratio ** (2 * fit.rank) / room,
        )


def dfbetas(fit: Fit) -> pd.DataFrame:
    """Return how far each row pulls each coefficient, in standard errors.

    The pull is the estimate with the row minus the estimate without it: (X'X)⁻¹x e / (1 - h).
    Aliased coefficients have no column. In R: ``dfbetas(fit)``.

    Parameters
    ----------
    fit : LinearModel

    Examples
    --------
    >>> fit = clm.lm("y ~ x", {"x": [1, 2, 3, 4, 10], "y": [1, 3, 2, 4, 3]})
    >>> clm.dfbetas(fit)["x"].abs().idxmax()
    4
    """
    _, room, rstandard, rse_ratio = deletion_basics(fit)
    directions = fit.solution.root / column_lengths(fit.solution.root.T)[:, None]
    pulls = np.empty((fit.rank, fit.nobs))
    with np.errstate(divide="ignore", invalid="ignore"):
        strength = rstandard / (rse_ratio * np.sqrt(room))
        for rows, q in q_blocks(fit):
            np.multiply(directions @ q.T, strength[rows], out=pulls[:, rows])
    names = coefficient_labels(fit)[fit.solution.kept]
    return pd.DataFrame(pulls.T, fit.counted.index.view(), names, copy=False)


def deletion_basics(fit: Fit) -> tuple[Vector, Vector, Vector, Vector]:
    """Return h, 1 - h, the standardised residuals, and the RSE without each row over the RSE."""
    require_fit(fit)
    h = leverage(fit)
    room = np.where(h < 1, 1 - h, np.nan)
    rstandard = weighted_residuals(fit) / ((np.nan if is_perfect(fit) else fit.rse) * np.sqrt(room))
    # Leaving out row i lowers SSE by e_i² / (1 - h_i), which is rstandard² × RSE².
    df_without = fit.df_residual - 1 if fit.df_residual > 1 else np.nan
    rse_ratio = np.sqrt(np.maximum(fit.df_residual - rstandard**2, 0) / df_without)
    return h, room, rstandard, rse_ratio
