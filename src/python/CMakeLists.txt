# The build leaves the package in python/burnscape, ready to import.
set(package ${PROJECT_BINARY_DIR}/python/burnscape)
burnscape_folder(src/python USES src/api src/launch APART module.cpp OPTIMIZE -O1)
Python_add_library(burnscape-python MODULE WITH_SOABI module.cpp)
target_link_libraries(burnscape-python PRIVATE burnscape_python burnscape_gpu pybind11::headers)
target_compile_options(burnscape-python PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(burnscape-python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})

file(GLOB files CONFIGURE_DEPENDS burnscape/*.py burnscape/*.pyi burnscape/py.typed)
add_custom_target(python-files COMMAND ${CMAKE_COMMAND} -E make_directory ${package}
                               COMMAND ${CMAKE_COMMAND} -E copy_if_different ${files} ${package})
add_dependencies(burnscape-python python-files)

# Debian's Python looks in other folders under /usr and /usr/local than any Python does under other prefixes.
set(versioned lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR})
install(CODE "
  set(python_folder ${versioned}/site-packages)
  if(CMAKE_INSTALL_PREFIX STREQUAL /usr AND EXISTS /etc/debian_version)
    set(python_folder lib/python3/dist-packages)
  elseif(CMAKE_INSTALL_PREFIX STREQUAL /usr/local AND EXISTS /etc/debian_version)
    set(python_folder ${versioned}/dist-packages)
  endif()")
install(DIRECTORY ${package} DESTINATION "\${python_folder}" OPTIONAL USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
