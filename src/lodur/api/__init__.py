"""What `import lodur` gives: the crowd, its characters, and what they can feel, want and be."""
