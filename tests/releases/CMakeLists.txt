# These look at the interface, and so run on one device only.
weft_add_pytest_on(cpu releases)

# The tests build the clients themselves; this shows them to the compiler's warnings and the linter.
add_library(weft_client_1_0 OBJECT 1.0/client.c)
target_include_directories(weft_client_1_0 PRIVATE 1.0/include)
add_library(weft_cxx_client_1_0 OBJECT EXCLUDE_FROM_ALL 1.0/client.cpp)
target_link_libraries(weft_cxx_client_1_0 PRIVATE weft::cxx)
target_include_directories(weft_cxx_client_1_0 PRIVATE ${PROJECT_SOURCE_DIR}/kernels/include)
