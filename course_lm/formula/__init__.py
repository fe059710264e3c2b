"""From a formula's text to a design matrix.

``parser`` turns text into the tree of ``syntax``, and ``terms`` expands the tree into terms.
``table`` reads the data into ``values``, on which ``expressions`` computes each variable, with the
``functions``. The variables make the model ``frame``. ``design`` lays it out as columns, with a
``coding`` for each factor. ``recipe`` runs all this, and can repeat it on new data.
"""
