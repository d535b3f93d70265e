"""What every binding to a physics engine shares. It imports no engine, and none of it is public."""
