# The browser tests are copied beside the page's packages, where node and the linter find them.
foreach(name support large_map)
  configure_file(page/${name}.js ${PROJECT_BINARY_DIR}/web/tests/${name}.js COPYONLY)
endforeach()
foreach(name corrections studies deployments)
  configure_file(page/${name}.js ${PROJECT_BINARY_DIR}/web/tests/${name}.js COPYONLY)
  add_test(NAME Page.${name} COMMAND node ${PROJECT_BINARY_DIR}/web/tests/${name}.js)
  set_tests_properties(Page.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 COST 100 ENVIRONMENT
    "BURNSCAPE_BIN=$<TARGET_FILE_DIR:burnscape>;BURNSCAPE_INPUTS=${PROJECT_SOURCE_DIR}/inputs")
endforeach()

add_test_program(service-tests faults_test.cpp guards_test.cpp forms_test.cpp jobs_test.cpp placement_test.cpp run_events_test.cpp)
add_library(clock-jump MODULE clock_jump.cpp)
set_target_properties(clock-jump PROPERTIES CXX_VISIBILITY_PRESET default)
target_link_libraries(service-tests PRIVATE burnscape_service)
target_compile_definitions(service-tests PRIVATE
  BURNSCAPE_SERVER_PROGRAM="$<TARGET_FILE:burnscape-server>"
  BURNSCAPE_CLOCK_JUMP_MODULE="$<TARGET_FILE:clock-jump>")
add_dependencies(service-tests burnscape-server clock-jump)

add_slurm_test(Slurm.TheServiceUsesCloudNodesAndOutlivesDeadOnes service)
