"""Repeat the study on the computer: new errors from the model, or rows drawn from the sample."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from course_lm.arrays import Matrix, Positions, Vector
from course_lm.errors import CourseError, require_choice, require_count, warn
from course_lm.formula.storage import MAX_CELLS
from course_lm.model.covariance import require_independent_rows
from course_lm.model.estimates import with_aliased
from course_lm.model.fit import Fit, coefficient_labels, require_residuals
from course_lm.model.rows import fitted_values, leverage_below_one, q_matrix, weighted_residuals
from course_lm.solver.householder import triangularise
from course_lm.solver.rank import factorise

Seed = int | np.random.Generator | None
CELLS_PER_BATCH = 250_000
WELL_DETERMINED = 1e-5


def simulate(fit: Fit, nsim: int, *, rng: Seed = None) -> pd.DataFrame:
    """Return new responses, one column per simulation: fitted value + RSE × normal noise.

    The responses are on the formula's scale. In R: ``simulate(fit, nsim)``.

    Parameters
    ----------
    fit : LinearModel
    nsim : int
    rng : int or numpy.random.Generator
        A seed, so that the result can be repeated.

    Examples
    --------
    >>> fit = clm.lm("CWD.BASA ~ RIP.DENS", clm.load_data("lakes"))
    >>> clm.simulate(fit, 3, rng=1).columns.tolist()
    ['sim_1', 'sim_2', 'sim_3']
    """
    require_residuals(fit, "Simulation")
    nsim = require_count("nsim", nsim, 1, MAX_CELLS // fit.nobs)
    weights = fit.counted.weights
    responses = generator(rng).standard_normal((nsim, fit.nobs))
    responses *= fit.rse if weights is None else fit.rse / np.sqrt(weights)
    responses += fitted_values(fit)
    names = [f"sim_{number}" for number in range(1, nsim + 1)]
    return pd.DataFrame(responses.T, fit.counted.index.view(), names, copy=False)


def sampling_distribution(fit: Fit, nsim: int, *, rng: Seed = None) -> pd.DataFrame:
    """Return the coefficients refitted to simulated responses, one row per simulation.

    With the same seed, these are the fits to the columns of ``simulate``. X does not change, so
    each is the original estimate plus (X'X)⁻¹X' × noise, and nothing is factored again.

    Parameters
    ----------
    fit : LinearModel
    nsim : int
    rng : int or numpy.random.Generator

    Examples
    --------
    >>> fit = clm.lm("CWD.BASA ~ RIP.DENS", clm.load_data("lakes"))
    >>> slopes = clm.sampling_distribution(fit, 20_000, rng=1)["RIP.DENS"]
    >>> print(f"{slopes.std():.3f} by simulation, {fit.std_error['RIP.DENS']:.3f} by formula")
    0.023 by simulation, 0.023 by formula
    """
    require_residuals(fit, "Simulation")
    random, q = generator(rng), q_matrix(fit)
    noise = [random.standard_normal((size, fit.nobs)) @ q for size in batches(fit, nsim, fit.nobs)]
    return replicates(fit, fit.rse * np.concatenate(noise))


def bootstrap(fit: Fit, nsim: int, *, rng: Seed = None, method: str = "rows") -> pd.DataFrame:
    """Return the coefficients refitted to rows drawn with replacement, one row per resample.

    A resample that cannot estimate every coefficient, because it misses a level, say, is a row
    of NaN. In R: ``car::Boot(fit, R = nsim)``.

    Parameters
    ----------
    fit : LinearModel
    nsim : int
    rng : int or numpy.random.Generator
    method : {"rows", "residuals"}
        ``"residuals"`` keeps X, and adds resampled residuals to the fitted values. They are first
        divided by √(1 - h) and centred. That assumes the right shape and equal variance.

    Examples
    --------
    >>> fit = clm.lm("CWD.BASA ~ RIP.DENS", clm.load_data("lakes"))
    >>> clm.bootstrap(fit, 5_000, rng=1)["RIP.DENS"].median().round(2).item()
    0.12
    """
    require_residuals(fit, "The bootstrap")
    require_independent_rows(fit, "The bootstrap")
    require_choice("method", method, ("rows", "residuals"))
    random, q = generator(rng), q_matrix(fit)
    if method == "residuals":
        errors = weighted_residuals(fit) / np.sqrt(1 - leverage_below_one(fit, "This bootstrap"))
        errors -= errors.mean()
        drawn = (random.choice(errors, (size, fit.nobs)) for size in batches(fit, nsim, fit.nobs))
        return replicates(fit, np.concatenate([noise @ q for noise in drawn]))
    q_and_errors = np.ascontiguousarray(np.column_stack([q, weighted_residuals(fit) / fit.rse]))
    shifts = np.concatenate(
        [
            refit_resamples(q_and_errors, random.integers(fit.nobs, size=(size, fit.nobs)))
            for size in batches(fit, nsim, q_and_errors.size)
        ]
    )
    if failed := np.isnan(shifts[:, 0]).sum():
        warn(
            f"{failed:,} of {nsim:,} resamples could not estimate every coefficient, and are NaN. "
            "A rare level, or very few rows, is the usual cause."
        )
    return replicates(fit, fit.rse * shifts)


def refit_resamples(q_and_errors: Matrix, resamples: Positions) -> Matrix:
    """Regress the residuals on Q within each resample."""
    drawn = q_and_errors.take(resamples, axis=0)
    # Q is orthonormal, so the normal equations, which are quick, lose few digits here.
    products = drawn.transpose(0, 2, 1) @ drawn
    gram, right = products[:, :-1, :-1], products[:, :-1, -1:]
    # A determinant this near to its largest possible value rules out a tiny eigenvalue.
    sign, log_determinant = np.linalg.slogdet(gram)
    size = gram.shape[1]
    log_largest = size * np.log(np.einsum("ijj->i", gram).clip(WELL_DETERMINED) / size)
    doubtful = (sign <= 0) | (log_determinant - log_largest < np.log(WELL_DETERMINED))
    doubtful |= log_largest < size * np.log(2 * WELL_DETERMINED)
    gram[doubtful] = np.eye(size)
    shifts = np.linalg.solve(gram, right)[:, :, 0]
    for i in np.flatnonzero(doubtful):
        shifts[i] = refit_carefully(drawn[i])
    return shifts


def refit_carefully(rows: Matrix) -> Vector:
    """Solve one doubtful resample by QR. It is NaN if a column is aliased in it."""
    no_centre = np.zeros(rows.shape[1])
    factor = factorise(triangularise(rows), no_centre)
    if len(factor.kept) < len(no_centre) - 1 or np.abs(factor.inverse).max() > 1e9:
        return np.full(len(no_centre) - 1, np.nan)
    return factor.inverse @ factor.effects


def batches(fit: Fit, nsim: int, cells_each: int) -> Iterator[int]:
    """Split the simulations into batches that stay in the cache."""
    nsim = require_count("nsim", nsim, 1, MAX_CELLS // 10 // fit.rank)
    size = max(1, CELLS_PER_BATCH // cells_each)
    return (min(size, nsim - done) for done in range(0, nsim, size))


def replicates(fit: Fit, shifts: Matrix) -> pd.DataFrame:
    """Turn changes in the coefficients of Q into coefficients of X."""
    coef = fit.solution.coef + shifts @ fit.solution.root.T
    return pd.DataFrame(
        with_aliased(fit.solution, coef), columns=coefficient_labels(fit), copy=False
    )


def generator(rng: Seed) -> np.random.Generator:
    """Read ``rng``. Without a seed, every call gives other numbers."""
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise CourseError(f"rng must be a seed such as 1, or a Generator, not {rng!r}.") from None
