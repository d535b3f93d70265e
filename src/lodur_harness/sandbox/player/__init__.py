"""What the player can do in the sandbox: commands, tools, and requests made in chat."""
