"""The classes that `import lodur` gives: the crowd, its characters and their species."""
