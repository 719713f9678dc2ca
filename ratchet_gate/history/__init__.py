"""What `report` reads from git history. No check imports it."""
