# The Debian package that `cpack` makes.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The trackmesh project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A viewer, editor and benchmark for tracks, with the C libraries that they are built on.")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

# dpkg-shlibdeps finds the libraries that are linked. These are opened at run time.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(TARGET trackmesh)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libgl1-mesa-dri")
endif()
# For linking libtrackmesh-io statically.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libjansson-dev, libcsv-dev, libexpat1-dev, libminizip-dev, libpng-dev, libjpeg-dev, \
libexif-dev, zlib1g-dev")

include(CPack)
