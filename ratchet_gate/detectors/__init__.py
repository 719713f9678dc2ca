"""One file for each tag. Its text in ../explanations says what it reports and leaves alone."""
