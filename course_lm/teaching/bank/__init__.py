"""The exercises, one module for each chapter: ``c04_prediction`` goes with ``04-prediction``."""
