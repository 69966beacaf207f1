# What `cmake --install` puts where. An installed tree may be moved: it names no absolute path.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/trackmesh)
set(pkgconfig_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pkgconfig_to_includes ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})

function(install_library name pkgconfig_name)
  set(targets trackmesh_${name} trackmesh_${name}_shared)
  if(WIN32)
    install(FILES ${PROJECT_BINARY_DIR}/${pkgconfig_name}.def TYPE LIB)
    list(REMOVE_ITEM targets trackmesh_io) # users there have none of the libraries that it needs
  endif()
  install(TARGETS ${targets} EXPORT trackmesh
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  configure_file(cmake/${pkgconfig_name}.pc.in ${pkgconfig_name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${pkgconfig_name}.pc DESTINATION ${pkgconfig_dir})
endfunction()

install_library(core trackmesh)
install(FILES ${TRACKMESH_CORE_HEADERS} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/trackmesh)

if(TARGET trackmesh_io)
  install_library(io trackmesh-io)
  install(DIRECTORY src/include/trackmesh TYPE INCLUDE)
  set_target_properties(trackmesh_io_shared PROPERTIES INSTALL_RPATH $ORIGIN)
endif()

install(EXPORT trackmesh NAMESPACE trackmesh:: FILE trackmesh-targets.cmake
        DESTINATION ${package_dir})
# Programs that ask for 1.0 compile with this version too.
write_basic_package_version_file(trackmesh-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/trackmesh-config.cmake ${PROJECT_BINARY_DIR}/trackmesh-config-version.cmake
        DESTINATION ${package_dir})

if(TARGET trackmesh)
  install(TARGETS trackmesh)
  install(FILES docs/trackmesh.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/trackmesh)
  install(FILES README.md TYPE DOC)
  install(DIRECTORY docs TYPE DOC PATTERN trackmesh.1 EXCLUDE)
endif()
