# The programs of release 9c999e1, built against its headers and run with today's shared libraries.
foreach(library IN ITEMS core io)
  if(TARGET trackmesh_${library})
    trackmesh_test(compat_${library}_old_headers SOURCES ../${library}-v1.c
                   LIBRARIES trackmesh::${library})
    target_include_directories(test_compat_${library}_old_headers BEFORE PRIVATE include)
    # Those headers, unchanged, do not know Windows.
    target_compile_options(test_compat_${library}_old_headers PRIVATE
                           $<$<PLATFORM_ID:Windows>:-Wno-attributes>)
  endif()
endforeach()
