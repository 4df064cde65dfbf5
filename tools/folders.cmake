# burnscape_folder(FOLDER [USES folder...] [PUBLIC library...] [PRIVATE library...] [APART file...] [OPTIMIZE -On])
#
# Makes a source folder a library target, whose name is burnscape_ and the path without src/, as in burnscape_io_case.
# USES names the folders whose headers it may include, along with those that they use. tools/lint checks that against
# folders.txt in the build tree. APART names sources that the caller builds itself.
#
# A folder's sources are compiled as one unit, so that the standard and third-party headers are parsed and
# instantiated once. Names in unnamed namespaces must therefore be unique within a folder.
file(WRITE ${PROJECT_BINARY_DIR}/folders.txt "")

function(burnscape_target_of folder result)
  string(REGEX REPLACE "^src/" "" name ${folder})
  string(MAKE_C_IDENTIFIER burnscape_${name} name)
  set(${result} ${name} PARENT_SCOPE)
endfunction()

function(burnscape_folder folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" OPTIMIZE "USES;PUBLIC;PRIVATE;APART")
  burnscape_target_of(${folder} target)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  list(TRANSFORM arg_APART PREPEND ${PROJECT_SOURCE_DIR}/${folder}/)
  list(REMOVE_ITEM sources ${arg_APART})
  set(scope INTERFACE)
  if(sources)
    set(scope PUBLIC)
    add_library(${target} STATIC ${sources})
    target_link_libraries(${target} PRIVATE ${arg_PRIVATE})
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:${arg_OPTIMIZE}>)
  else()
    add_library(${target} INTERFACE)
  endif()
  set(allowed ${folder})
  foreach(used IN LISTS arg_USES)
    burnscape_target_of(${used} used_target)
    target_link_libraries(${target} ${scope} ${used_target})
    get_target_property(inherited ${used_target} ALLOWED_FOLDERS)
    list(APPEND allowed ${inherited})
  endforeach()
  target_link_libraries(${target} ${scope} ${arg_PUBLIC})
  list(REMOVE_DUPLICATES allowed)
  set_target_properties(${target} PROPERTIES ALLOWED_FOLDERS "${allowed}")
  list(JOIN allowed " " line)
  file(APPEND ${PROJECT_BINARY_DIR}/folders.txt "${line}\n")
endfunction()
