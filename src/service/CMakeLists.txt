# The page is built in the build tree, so that npm leaves nothing among the sources.
set(web ${PROJECT_BINARY_DIR}/web)
file(GLOB web_sources CONFIGURE_DEPENDS web/* web/.npmrc)
add_custom_command(OUTPUT ${web}/installed DEPENDS web/package.json web/package-lock.json
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/web ${web}
  COMMAND npm ci --prefix ${web} --silent --no-audit --no-fund --ignore-scripts
  COMMAND ${CMAKE_COMMAND} -E touch ${web}/installed COMMENT "Installing the page's npm packages")
set(page ${web}/dist/index.html ${web}/dist/page.js ${web}/dist/page.css)
add_custom_command(OUTPUT ${page} DEPENDS ${web}/installed ${web_sources}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/web ${web}
  COMMAND npm run --prefix ${web} --silent build COMMENT "Building the page")

set(inputs ${PROJECT_SOURCE_DIR}/inputs)
set(assets ${page} ${CMAKE_CURRENT_SOURCE_DIR}/openapi.json ${inputs}/example.yaml ${inputs}/example/elevation.tif
           ${inputs}/example/land_cover.tif)
foreach(path IN LISTS assets)
  cmake_path(GET path FILENAME name)
  string(MAKE_C_IDENTIFIER "asset_${name}" symbol)
  string(APPEND ASSET_SYMBOLS "EMBED(${symbol}, \"${path}\")\n")
  string(APPEND ASSET_ENTRIES "{\"${name}\", {${symbol}, ${symbol}_end}},\n")
endforeach()
configure_file(assets.cpp.in assets.cpp @ONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/assets.cpp PROPERTIES OBJECT_DEPENDS "${assets}")
add_library(burnscape_assets ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
# A compiler cache would not see that an embedded file has changed.
set_target_properties(burnscape_assets PROPERTIES CXX_COMPILER_LAUNCHER "")

burnscape_folder(src/service USES src/launch io/case APART main.cpp OPTIMIZE -O1
  PUBLIC burnscape_assets httplib::httplib SQLiteCpp spdlog::spdlog PRIVATE ${YAML_CPP_LIBRARIES})

# main.cpp only parses flags, and CLI11 compiles much faster without optimisation.
add_executable(burnscape-server main.cpp)
target_compile_options(burnscape-server PRIVATE -O0)
target_link_libraries(burnscape-server PRIVATE burnscape_service CLI11::CLI11)
add_dependencies(burnscape-server burnscape)
