"""The example programs without their files, each beside the same steps in CuPy or NumPy."""
