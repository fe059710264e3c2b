"""What follows from a fit.

``fit`` is the record. ``estimates`` turns any linear combination of the coefficients into a
standard error, a test and an interval, with a ``covariance``. ``inference``, ``prediction`` and
``hypotheses`` only choose the combinations; ``means`` and ``pairs`` take theirs from the ``grid``.
``submodels`` does the same for dropping terms, on which ``comparison``, ``selection`` and
``subsets`` are built.
"""
