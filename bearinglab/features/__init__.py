"""Numbers that describe a signal: entropies, singular values and line heights."""
