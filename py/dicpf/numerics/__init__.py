"""Linear algebra and optimisation, which know nothing of fairness."""
