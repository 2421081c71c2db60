# Makes the build folder a package named Kokkos, and installs the library as a relocatable one.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Kokkos)

# These files are the same in both packages.
configure_file(cmake/KokkosConfigCommon.cmake.in KokkosConfigCommon.cmake @ONLY)
configure_file(cmake/kokkos_check.cmake kokkos_check.cmake COPYONLY)
configure_file(cmake/nvcc.cmake nvcc.cmake COPYONLY)
write_basic_package_version_file(KokkosConfigVersion.cmake VERSION ${Kokkos_VERSION} COMPATIBILITY AnyNewerVersion)
foreach(name IN ITEMS KokkosConfigCommon kokkos_check nvcc KokkosConfigVersion)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.cmake DESTINATION ${package_dir})
endforeach()

configure_package_config_file(cmake/KokkosConfig.cmake.in package/KokkosConfig.cmake
  INSTALL_DESTINATION ${package_dir}
  PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR
  NO_CHECK_REQUIRED_COMPONENTS_MACRO NO_SET_AND_CHECK_MACRO)
install(FILES ${PROJECT_BINARY_DIR}/package/KokkosConfig.cmake DESTINATION ${package_dir})
install(TARGETS kokkos ${granum_libraries} EXPORT KokkosTargets)
install(EXPORT KokkosTargets NAMESPACE Kokkos:: DESTINATION ${package_dir})
install(FILES ${granum_link} TYPE LIB)
install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE)
install(PROGRAMS bin/nvcc_wrapper bin/kokkos_launch_compiler bin/granum-profile TYPE BIN)
install(DIRECTORY share/granum TYPE DATA PATTERN __pycache__ EXCLUDE)

block()
  set(PACKAGE_INIT "")
  set(PACKAGE_CMAKE_INSTALL_BINDIR ${PROJECT_SOURCE_DIR}/bin)
  set(PACKAGE_CMAKE_INSTALL_INCLUDEDIR ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include)
  configure_file(cmake/KokkosConfig.cmake.in KokkosConfig.cmake @ONLY)
endblock()
export(EXPORT KokkosTargets NAMESPACE Kokkos:: FILE KokkosTargets.cmake)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES /\\\\.git/ ${PROJECT_SOURCE_DIR}/build)
  include(CPack)
endif()
