"""The search for crawling, rolling and climbing motions."""
