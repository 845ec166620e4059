"""Groups, diagnoses and proofs as text."""
