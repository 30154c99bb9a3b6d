# A copy of the library whose allocations can be made to fail.
set(reserve _ZN4weft4impl11PoolAccount7reserveEm)
add_library(weft-faults SHARED faults.cpp)
target_compile_definitions(weft-faults PRIVATE WEFT_RESERVE="${reserve}")
target_link_libraries(weft-faults PRIVATE weft_objects)
target_link_options(weft-faults PRIVATE LINKER:--wrap=${reserve})

weft_add_pytest(abi)
