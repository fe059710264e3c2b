"""Choose the covariance of the estimates: classical, or one of the robust kinds."""

from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from course_lm.errors import CourseError, name_rows, require_choice, require_count, warn
from course_lm.model.estimates import Clusters, Covariance
from course_lm.model.fit import Fit, classical, own_covariance, require_fit
from course_lm.model.rows import as_columns, column_for_rows
from course_lm.model.sandwich import clustered_meat, newey_west_meat, robust_meat, unseen_directions

KINDS = ("classical", "HC0", "HC1", "HC2", "HC3", "newey-west", "cluster")

AnyFit = TypeVar("AnyFit", bound=Fit)


def covariance_of(fit: Fit, cov: str | None, lags: int | None, cluster: Any) -> Covariance:
    """Read the three options that every function with a standard error takes."""
    require_fit(fit)
    if cov is not None:
        require_choice("cov", cov, KINDS)
    own = own_covariance(fit)
    if cov in (None, own.kind) and lags is None and cluster is None:
        return own
    kind = cov or ("newey-west" if cluster is None else "cluster")
    if (kind == "newey-west") != (lags is not None):
        raise CourseError('Give lags with cov="newey-west", and only then: for example lags=2.')
    if (kind == "cluster") != (cluster is not None):
        raise CourseError(
            'Give cluster with cov="cluster", and only then: for example cluster="firm".'
        )
    if lags is not None:
        lags = require_count("lags", lags, 0, fit.nobs - 1)
    clusters = () if cluster is None else read_clusters(fit, cluster)
    covariance = estimated_for(fit, Covariance(fit.rse, fit.df_residual, kind, lags, clusters))
    if covariance.doubt:
        warn(covariance.doubt)
    return covariance


def estimated_for(fit: Fit, like: Covariance) -> Covariance:
    """Estimate the same kind of covariance for any model of the same rows."""
    if like.kind == "classical":
        return classical(fit)
    ways, unseen = [each.groups for each in like.clusters], None
    if not fit.rse > 0:  # there are no residuals to learn from
        meat = None
    elif ways:
        meat = clustered_meat(fit, ways)
        unseen = np.vstack([unseen_directions(fit, groups) for groups in ways])
    elif like.lags is not None:
        meat = newey_west_meat(fit, like.lags)
    else:
        meat = robust_meat(fit, like.kind)
    df = min((each.count - 1 for each in like.clusters), default=fit.df_residual)
    return replace(like, sigma=fit.rse, df=df, meat=meat, unseen=unseen)


def with_covariance(fit: AnyFit, covariance: Covariance) -> AnyFit:
    """Return the fit with this covariance as its own."""
    return fit if covariance.kind == "classical" else replace(fit, robust=covariance)


def read_clusters(fit: Fit, cluster: Any) -> tuple[Clusters, ...]:
    """Number the clusters from 0, for the rows that the fit used, in one way or in two."""
    ways, found = as_columns(fit, cluster), []
    if not 1 <= len(ways) <= 2:
        raise CourseError(f"cluster takes one column or two, not {len(ways)}.")
    for way in ways:
        column = column_for_rows(fit, way, "clusters")
        groups, distinct = pd.factorize(column)
        if (groups < 0).any():
            raise CourseError(
                f"The cluster is missing in {name_rows(fit.counted.index[groups < 0])}. "
                "Drop those rows, and fit again."
            )
        if len(distinct) == 1:
            raise CourseError("All the rows are in one cluster. Clustered errors need many.")
        name = column.name if isinstance(column.name, str) else ""
        found.append(Clusters(name, groups, len(distinct), is_by_name=isinstance(way, str)))
    return tuple(found)


def require_independent_rows(fit: Fit, purpose: str) -> None:
    """Refuse to shuffle or resample single rows, when the fit says that they are dependent."""
    if fit.robust and (fit.robust.clusters or fit.robust.lags):
        raise CourseError(
            f"{purpose} takes the rows to be independent, but this fit's errors are "
            f"{fit.robust.name}. Use its own tests and intervals, or fit it without cov=."
        )
