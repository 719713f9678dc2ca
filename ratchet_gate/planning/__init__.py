"""What the detectors share to plan a fix. A fix never changes what a program does."""
