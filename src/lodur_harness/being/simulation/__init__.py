"""The being in its land: its character, its sprite's body, the fruit, and the fixed-step loop that runs them."""
