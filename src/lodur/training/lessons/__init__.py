"""What each skill practises, and how it is scored."""
