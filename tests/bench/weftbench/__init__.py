"""Weft beside its peers: the same data, the same process and the same clock. See ./run bench."""
