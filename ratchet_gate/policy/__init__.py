"""What a team decides: configuration, the budget, and the two ways to say why."""
