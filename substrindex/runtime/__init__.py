"""What all stages run on: compiled kernels, threads, memory and Dask."""
