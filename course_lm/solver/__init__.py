"""Least squares on plain arrays.

``least_squares`` is the way in. It centres the columns (``centring``), reduces them to a small
triangle (``householder``), sets aside those that add nothing (``rank``), and wins back the digits
lost to rounding (``refinement``, on the arithmetic of ``precise``). The rest of the module uses
only the ``solution``. ``textbook`` has the short classics.
"""
