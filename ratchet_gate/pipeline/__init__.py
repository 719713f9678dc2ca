"""Select what to judge, run the detectors, and keep what is new. It knows no tag by name."""
