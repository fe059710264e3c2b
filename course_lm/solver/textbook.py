"""The three classic ways to solve least squares, as short as the algebra.

They are here to be read and compared. ``X`` is the whole design: add your own column of ones.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular

from course_lm.arrays import Matrix, Vector
from course_lm.errors import CourseError
from course_lm.solver.householder import column_lengths
from course_lm.solver.rank import ALIASED

DEPENDENT = "The columns of X are dependent, as far as this method can tell. Try solve_svd."


class SvdSolution(NamedTuple):
    """What ``solve_svd`` finds."""

    coef: Vector
    rank: int
    covariance: Matrix
    singular_values: Vector


def solve_normal_equations(X: ArrayLike, y: ArrayLike) -> Vector:
    """Solve X'X b = X'y. Forming X'X squares the condition number, and so loses digits.

    In R: ``solve(crossprod(X), crossprod(X, y))``.

    Parameters
    ----------
    X : array of shape (n, p)
    y : array of length n

    Examples
    --------
    >>> clm.solve_normal_equations([[1, 0], [1, 1], [1, 2]], [1, 3, 5]).round(6)
    array([1., 2.])
    """
    X, y = as_problem(X, y)
    try:
        return np.linalg.solve(X.T @ X, X.T @ y)
    except np.linalg.LinAlgError:
        raise CourseError(DEPENDENT) from None


def solve_qr(X: ArrayLike, y: ArrayLike) -> Vector:
    """Factor X = QR, then solve the triangular system R b = Q'y.

    In R: ``qr.solve(X, y)``.

    Parameters
    ----------
    X : array of shape (n, p)
    y : array of length n

    Examples
    --------
    >>> clm.solve_qr([[1, 0], [1, 1], [1, 2]], [1, 3, 5]).round(6)
    array([1., 2.])
    """
    X, y = as_problem(X, y)
    Q, R = np.linalg.qr(X)
    if len(R) < X.shape[1] or (np.abs(R.diagonal()) <= ALIASED * column_lengths(R)).any():
        raise CourseError(DEPENDENT)
    return solve_triangular(R, Q.T @ y)


def solve_svd(X: ArrayLike, y: ArrayLike, *, threshold: float = 1e-12) -> SvdSolution:
    """Factor X = U W V', then take b = V W⁻¹ U'y over the singular values that count.

    The rank is judged with every column scaled to length 1, so units do not decide it. When
    columns are dependent, many b fit equally well, and the shortest is returned.
    In R: ``MASS::ginv(X) %*% y``.

    Parameters
    ----------
    X : array of shape (n, p)
    y : array of length n
    threshold : float
        A singular value below this share of the largest counts as zero.

    Returns
    -------
    SvdSolution
        ``coef``, ``rank``, ``covariance`` on n - rank degrees of freedom, and the
        ``singular_values`` of the scaled X.

    Examples
    --------
    >>> twins = clm.solve_svd([[1, 1], [2, 2], [3, 3]], [2, 4, 6])
    >>> twins.coef.round(6), twins.rank
    (array([1., 1.]), 1)
    """
    X, y = as_problem(X, y)
    if not 0 <= threshold < 1:
        raise CourseError(f"threshold must be at least 0 and below 1, not {threshold!r}.")
    lengths = column_lengths(X)
    lengths[lengths == 0] = 1
    U, w, Vt = np.linalg.svd(X / lengths, full_matrices=False)
    rank = int((w > threshold * w[0]).sum())
    root = Vt[:rank].T / w[:rank] / lengths[:, None]
    if rank < X.shape[1]:  # the shortest solution lies in the span of X's rows
        row_space = np.linalg.qr(Vt[:rank].T * lengths[:, None])[0]
        root = row_space @ (row_space.T @ root)
    coef = root @ (U[:, :rank].T @ y)
    variance = np.sum((y - X @ coef) ** 2) / (len(y) - rank) if len(y) > rank else np.nan
    return SvdSolution(coef, rank, variance * root @ root.T, w)


def as_problem(X: ArrayLike, y: ArrayLike) -> tuple[Matrix, Vector]:
    """Return X and y as float arrays, if their shapes match and every value is finite."""
    try:
        design, response = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
    except (TypeError, ValueError) as error:
        raise CourseError(f"X and y must be numeric arrays: {error}") from None
    if design.ndim != 2 or not design.size or response.shape != design.shape[:1]:
        raise CourseError(
            "X must have rows and columns, and y one value for each row, "
            f"but their shapes are {design.shape} and {response.shape}."
        )
    if not (np.isfinite(design).all() and np.isfinite(response).all()):
        raise CourseError("X and y must hold no missing or infinite values.")
    return design, response
