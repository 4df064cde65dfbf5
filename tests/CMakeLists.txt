add_library(burnscape_test_fires support/fires.cpp support/thread_ranks.cpp)
target_link_libraries(burnscape_test_fires PUBLIC burnscape_run burnscape_solvers_reference burnscape_synthetic Threads::Threads)

add_subdirectory(device)
if(BURNSCAPE_NUMERICS_ONLY)
  return()
endif()

find_package(GTest REQUIRED)
include(GoogleTest)
add_subdirectory(shim)

add_library(burnscape_test_support support/files.cpp support/program.cpp)
target_link_libraries(burnscape_test_support PUBLIC
  burnscape_test_fires burnscape_io_case GTest::gmock GTest::gtest_main
  nlohmann_json::nlohmann_json)
target_compile_definitions(burnscape_test_support PRIVATE
  BURNSCAPE_PROGRAM="$<TARGET_FILE:burnscape>" BURNSCAPE_MPIEXEC="${MPIEXEC_EXECUTABLE}"
  BURNSCAPE_SHIM_PROGRAM="$<TARGET_FILE:burnscape-on-shim>" BURNSCAPE_SOURCE="${PROJECT_SOURCE_DIR}")

function(add_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE burnscape_test_support burnscape_gpu)
  # Tests spend their time in the libraries, so their own code is compiled for a quick build.
  target_compile_options(${name} PRIVATE -O1)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
endfunction()

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.cpp)
add_test_program(unit-tests ${unit_tests})
target_link_libraries(unit-tests PRIVATE burnscape_api burnscape_launch)
add_dependencies(unit-tests burnscape)
file(GLOB program_tests CONFIGURE_DEPENDS program/*.cpp)
add_test_program(program-tests ${program_tests})
add_library(no-flock MODULE support/no_flock.cpp)
set_target_properties(no-flock PROPERTIES CXX_VISIBILITY_PRESET default)
add_dependencies(program-tests burnscape burnscape-on-shim no-flock)
target_compile_definitions(program-tests PRIVATE
  BURNSCAPE_NO_FLOCK="$<TARGET_FILE:no-flock>" BURNSCAPE_CMAKE="${CMAKE_COMMAND}" BURNSCAPE_BUILD="${PROJECT_BINARY_DIR}")

function(add_slurm_test name script)
  add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/tools/local-slurm ${PROJECT_SOURCE_DIR}/tests/slurm/${script}
                                $<TARGET_FILE_DIR:burnscape>)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 RUN_SERIAL ON)
endfunction()
add_executable(fence-probe slurm/fence_probe.cpp)
target_link_libraries(fence-probe PRIVATE MPI::MPI_CXX)
add_slurm_test(Slurm.JobScriptsAndSubmit jobs)

if(BURNSCAPE_SERVER)
  add_subdirectory(service)
  add_executable(bench-placement bench/placement.cpp)
  target_link_libraries(bench-placement PRIVATE burnscape_service)
endif()

if(TARGET burnscape-python)
  add_test(NAME Python.Package COMMAND Python::Interpreter -B -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
  set_tests_properties(Python.Package PROPERTIES TIMEOUT 900 COST 100 ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python;BURNSCAPE_BUILD=${PROJECT_BINARY_DIR}")
else()
  add_test(NAME Python.Package COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: the build has no Python package")
  set_tests_properties(Python.Package PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
endif()

add_library(burnscape_fuzz OBJECT fuzz/parsers.cpp)
target_link_libraries(burnscape_fuzz PUBLIC burnscape_io_case)
if(CMAKE_CXX_FLAGS MATCHES fuzzer)
  add_executable(fuzz-parsers)
  target_link_libraries(fuzz-parsers PRIVATE burnscape_fuzz -fsanitize=fuzzer)
endif()

add_executable(bench-fire-engine bench/fire_engine.cpp)
target_link_libraries(bench-fire-engine PRIVATE burnscape_run burnscape_solvers_reference burnscape_io_case burnscape_gpu fmt::fmt)

add_executable(bench-fire-shapes bench/fire_shapes.cpp)
target_link_libraries(bench-fire-shapes PRIVATE burnscape_test_fires burnscape_io_report burnscape_gpu)

add_executable(bench-wind-solver bench/wind_solver.cpp)
target_link_libraries(bench-wind-solver PRIVATE
  burnscape_solvers_reference burnscape_plan burnscape_io_case burnscape_gpu fmt::fmt)

add_executable(bench-scheduler bench/scheduler.cpp)
target_link_libraries(bench-scheduler PRIVATE burnscape_run burnscape_io_case burnscape_gpu fmt::fmt)
