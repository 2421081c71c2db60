# Installs the library as a relocatable package named Kokkos.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Kokkos)
configure_package_config_file(cmake/KokkosConfig.cmake.in package/KokkosConfig.cmake
  INSTALL_DESTINATION ${package_dir}
  PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR
  NO_CHECK_REQUIRED_COMPONENTS_MACRO NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(package/KokkosConfigVersion.cmake
  VERSION ${Kokkos_VERSION}
  COMPATIBILITY AnyNewerVersion)

install(TARGETS kokkos EXPORT KokkosTargets)
install(EXPORT KokkosTargets NAMESPACE Kokkos:: DESTINATION ${package_dir})
install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_dir})
install(FILES cmake/kokkos_check.cmake cmake/nvcc.cmake DESTINATION ${package_dir})
install(PROGRAMS bin/nvcc_wrapper TYPE BIN)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES /\\\\.git/ ${PROJECT_SOURCE_DIR}/build)
  include(CPack)
endif()
