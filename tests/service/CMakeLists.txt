# Beside the page's packages, where node finds them.
set(page_test ${PROJECT_BINARY_DIR}/web/page-test.js)
configure_file(page-test.js ${page_test} COPYONLY)

add_test_program(service-tests faults_test.cpp guards_test.cpp jobs_test.cpp placement_test.cpp run_events_test.cpp)
add_library(clock-jump MODULE clock_jump.cpp)
set_target_properties(clock-jump PROPERTIES CXX_VISIBILITY_PRESET default)
target_link_libraries(service-tests PRIVATE burnscape_service)
target_compile_definitions(service-tests PRIVATE
  BURNSCAPE_SERVER_PROGRAM="$<TARGET_FILE:burnscape-server>" BURNSCAPE_PAGE_TEST="${page_test}"
  BURNSCAPE_CLOCK_JUMP_MODULE="$<TARGET_FILE:clock-jump>")
add_dependencies(service-tests burnscape-server clock-jump)

add_slurm_test(Slurm.TheServiceUsesCloudNodesAndOutlivesDeadOnes service)
