"""Exercises, and the assignments and grades that are made from them.

An exercise is written once, as a class of ``kinds`` in ``bank/``. It reduces to a ``check_table``,
which ``practice``, the site's answer boxes and ``grading`` all only look values up in.
"""
