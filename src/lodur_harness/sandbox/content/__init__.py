"""What the page does to the content store: saving, importing, renaming, deleting and restoring."""
