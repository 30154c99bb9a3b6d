"""One module for each family of operations: its workloads, and the rows that use them."""
