# Embeds in weft_kernels the headers that source compiled at run time may include.
# The build runs this same file as a script to write the table of kernels/cuda/jit/embedded_headers.hpp.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  file(GLOB embedded_headers CONFIGURE_DEPENDS LIST_DIRECTORIES false
       ${PROJECT_SOURCE_DIR}/kernels/include/weft/*
       ${PROJECT_SOURCE_DIR}/kernels/scalar/*.hpp
       ${PROJECT_SOURCE_DIR}/kernels/cuda/device/*
       ${PROJECT_SOURCE_DIR}/kernels/cuda/*/device/*
       ${PROJECT_SOURCE_DIR}/kernels/cuda/*/tuning.hpp)
  set(embedded_table ${CMAKE_CURRENT_BINARY_DIR}/embedded_headers.cpp)
  add_custom_command(
    OUTPUT ${embedded_table}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DHEADERS=${embedded_headers}"
            -DOUTPUT=${embedded_table} -P ${CMAKE_CURRENT_LIST_FILE}
    DEPENDS ${embedded_headers} ${CMAKE_CURRENT_LIST_FILE}
    COMMENT "Embedding the kernel headers"
    VERBATIM)
  target_sources(weft_kernels PRIVATE ${embedded_table})
  return()
endif()

set(rows "")
foreach(header IN LISTS HEADERS)
  file(RELATIVE_PATH name ${ROOT} ${header})
  string(REGEX REPLACE "^kernels/include/" "" name ${name})
  file(READ ${header} text)
  string(APPEND rows "    {\"${name}\", R\"weft_embedded(${text})weft_embedded\"},\n")
endforeach()

file(WRITE ${OUTPUT} "// Written by embed_headers.cmake.
#include \"kernels/cuda/jit/embedded_headers.hpp\"

namespace weft::impl::cuda {

constexpr EmbeddedHeader k_headers[] = {
${rows}};

std::span<const EmbeddedHeader> embedded_headers() {
  return k_headers;
}

}  // namespace weft::impl::cuda
")
