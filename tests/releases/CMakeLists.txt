# These look at the interface, and so run on one device only.
weft_add_pytest_on(cpu releases)

# The tests build the client themselves; this shows it to the compiler's warnings and the linter.
add_library(weft_client_1_0 OBJECT 1.0/client.c)
target_include_directories(weft_client_1_0 PRIVATE 1.0/include)
