"""The fitted record and what it tells: inference, prediction, comparison, selection, simulation."""
