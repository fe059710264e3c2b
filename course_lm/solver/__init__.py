"""Least squares on plain arrays.

``least_squares`` is the way in. It centres the columns, reduces them to a small triangle
(``householder``), sets aside those that add nothing (``rank``), and wins back the digits lost to
rounding (``refinement``, on the arithmetic of ``precise``). ``textbook`` has the short classics.
"""
