"""From a formula's text to a design matrix.

``parser`` turns text into the tree of ``syntax``, and ``terms`` expands the tree into terms.
``table`` reads the data into ``values``, on which ``expressions`` computes each variable.
``design`` lays the variables out as columns, and ``recipe`` runs all this and can repeat it.
``advice`` explains the commonest mistakes.
"""
