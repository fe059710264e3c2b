"""A course as a folder: its contents, settings and data sets, and how its text is set."""
