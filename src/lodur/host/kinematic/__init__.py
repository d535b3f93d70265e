"""Characters that the game moves, and that borrow a simulated body when they must react."""
