"""The only package that runs git: repositories, snapshots, and the change that a scope names."""
