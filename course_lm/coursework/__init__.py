"""The instructor's side, from a roster to the term's grades.

``assign`` writes the notebooks and the key. ``collect`` turns what people hand in, mark and decide
into facts, which ``store`` keeps. ``grade`` is one pure function of the key and the facts, and
``results`` writes what follows from it. ``run`` takes a folder of grades through those steps.
"""
