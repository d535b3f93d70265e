"""The CMA-ES search for open-loop crawling and rolling motions."""
