"""Fitting, saving, loading and scoring models. Only fitting needs scikit-learn."""
