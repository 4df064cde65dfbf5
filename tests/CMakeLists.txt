add_library(burnscape_test_fires support/fires.cpp)
target_link_libraries(burnscape_test_fires PUBLIC burnscape_run burnscape_reference burnscape_synthetic)

add_subdirectory(device)
if(BURNSCAPE_NUMERICS_ONLY)
  return()
endif()

find_package(GTest REQUIRED)
include(GoogleTest)
add_subdirectory(shim)

add_library(burnscape_test_support support/files.cpp support/program.cpp)
target_link_libraries(burnscape_test_support PUBLIC
  burnscape_test_fires burnscape_readers GTest::gmock GTest::gtest_main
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

add_test_program(unit-tests
  unit/automaton_test.cpp unit/case_test.cpp unit/core_test.cpp unit/fire_engine_test.cpp unit/fire_shape_test.cpp
  unit/ignition_file_test.cpp unit/landscape_test.cpp unit/hazard_files_test.cpp unit/plan_test.cpp unit/products_test.cpp unit/placement_test.cpp unit/stream_test.cpp
  unit/machine_test.cpp unit/raster_metadata_test.cpp unit/wind_equations_test.cpp unit/wind_test.cpp)
target_link_libraries(unit-tests PRIVATE burnscape_launch)
add_test_program(program-tests
  program/backend_test.cpp program/bad_input_test.cpp program/hazard_test.cpp program/outputs_test.cpp program/peers_test.cpp program/restart_test.cpp program/same_answer_test.cpp program/scale_test.cpp
  program/random_faults_test.cpp program/run_faults_test.cpp program/stored_test.cpp program/user_files_test.cpp
  program/alignment_test.cpp program/init_test.cpp program/install_test.cpp
  program/forecast_test.cpp program/formulas_test.cpp program/wind_inputs_test.cpp program/wind_solvers_test.cpp)
add_library(no-flock MODULE support/no_flock.cpp)
add_dependencies(program-tests burnscape burnscape-on-shim no-flock)
target_compile_definitions(program-tests PRIVATE
  BURNSCAPE_NO_FLOCK="$<TARGET_FILE:no-flock>" BURNSCAPE_CMAKE="${CMAKE_COMMAND}" BURNSCAPE_BUILD="${PROJECT_BINARY_DIR}")

function(add_slurm_test name script)
  add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/tools/local-slurm ${PROJECT_SOURCE_DIR}/tests/slurm/${script}
                                $<TARGET_FILE_DIR:burnscape>)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 RUN_SERIAL ON)
endfunction()
add_slurm_test(Slurm.JobScriptsAndSubmit jobs)

if(BURNSCAPE_SERVER)
  add_subdirectory(service)
endif()

add_library(burnscape_fuzz OBJECT fuzz/parsers.cpp)
target_link_libraries(burnscape_fuzz PUBLIC burnscape_readers)
if(CMAKE_CXX_FLAGS MATCHES fuzzer)
  add_executable(fuzz-parsers)
  target_link_libraries(fuzz-parsers PRIVATE burnscape_fuzz -fsanitize=fuzzer)
endif()

add_executable(bench-placement bench/placement.cpp)
target_link_libraries(bench-placement PRIVATE burnscape_plan fmt::fmt)

add_executable(bench-fire-engine bench/fire_engine.cpp)
target_link_libraries(bench-fire-engine PRIVATE burnscape_run burnscape_reference burnscape_readers burnscape_gpu fmt::fmt)

add_executable(bench-fire-shapes bench/fire_shapes.cpp)
target_link_libraries(bench-fire-shapes PRIVATE burnscape_test_fires burnscape_writers burnscape_gpu)

add_executable(bench-wind-solver bench/wind_solver.cpp)
target_link_libraries(bench-wind-solver PRIVATE
  burnscape_petsc burnscape_plan burnscape_readers burnscape_mpi burnscape_gpu fmt::fmt)

add_executable(bench-scheduler bench/scheduler.cpp)
target_link_libraries(bench-scheduler PRIVATE burnscape_run burnscape_readers burnscape_gpu fmt::fmt)
