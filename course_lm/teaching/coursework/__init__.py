"""From a roster to a gradebook.

``assigning`` turns an ``assignment`` and a ``roster`` into a ``handout`` each, and a ``key``.
``grading`` looks the ``submissions`` up in the key, adds the ``marking``, and writes ``reports``.
"""
