# The header-only C++17 wrapper.

add_library(weft_cxx INTERFACE)
add_library(weft::cxx ALIAS weft_cxx)
set_target_properties(weft_cxx PROPERTIES EXPORT_NAME cxx)
target_compile_features(weft_cxx INTERFACE cxx_std_17)
target_include_directories(weft_cxx INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(weft_cxx INTERFACE weft)
