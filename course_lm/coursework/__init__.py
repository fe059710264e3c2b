"""The instructor's side, from a roster to a gradebook.

``assigning`` turns an ``assignment`` and a ``roster`` into a ``handout`` each, and a ``key``, which
``amending`` can correct. ``grading`` adds ``submissions`` to the ``ledger``. From that it does the
``matching``, ``marking`` and ``scoring``, and writes the ``gradebook`` and the ``reports``.
"""
