# What `cmake --install` copies. No installed file names the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS weft weft_cxx EXPORT weft-targets)
install(DIRECTORY capi/include/weft cxx/include/weft kernels/include/weft TYPE INCLUDE)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(weft-info PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
install(TARGETS weft-info)

# For find_package(weft).
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/weft)
write_basic_package_version_file(cmake/weft-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT weft-targets NAMESPACE weft:: DESTINATION ${package_folder})
install(FILES cmake/weft-config.cmake ${PROJECT_BINARY_DIR}/cmake/weft-config-version.cmake
        DESTINATION ${package_folder})

# For pkg-config.
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
file(RELATIVE_PATH prefix_to_lib ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH prefix_to_include ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/weft.pc.in cmake/weft.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/cmake/weft.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
