# These read the sources, and so run on one device only.
weft_add_pytest_on(cpu layout)
