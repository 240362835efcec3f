"""Measurements of speed and quality. Each file here is one; `python -m benchmarks` lists them."""
