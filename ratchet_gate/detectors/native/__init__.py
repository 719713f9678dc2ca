"""`native`: a package, or a process, for what the platform does itself."""
