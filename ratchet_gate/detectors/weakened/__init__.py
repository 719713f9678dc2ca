"""`weakened`: a check that is looser after the change."""
