add_library(burnscape_core
  core/backdrop.cpp core/calendar.cpp core/case_clock.cpp core/cell_index.cpp core/fire_statistics.cpp core/footprint.cpp
  core/fuel_models.cpp core/periods.cpp core/quantity.cpp core/scenarios.cpp core/tally.cpp core/text.cpp)
target_include_directories(burnscape_core PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)

add_library(burnscape_comm comm/collectives.cpp comm/subgroup.cpp comm/thread_ranks.cpp)
target_link_libraries(burnscape_comm PUBLIC burnscape_core PRIVATE Threads::Threads)

add_library(burnscape_plan
  plan/allocation.cpp plan/cost_model.cpp plan/dealer.cpp plan/decomposition.cpp plan/drawn_fires.cpp
  plan/duration_fit.cpp plan/fire_plan.cpp plan/ignition_lattice.cpp plan/ignition_list.cpp plan/listed_fires.cpp
  plan/memory_plan.cpp plan/passes.cpp plan/patch_layout.cpp plan/placement.cpp)
target_link_libraries(burnscape_plan PUBLIC burnscape_core)

add_library(burnscape_run
  run/backend.cpp run/behavior_phase.cpp run/fire_draw.cpp run/fire_phase.cpp run/patch_store.cpp run/pilot.cpp
  run/reduction.cpp run/speedup.cpp run/survey.cpp run/wind_phase.cpp)
target_link_libraries(burnscape_run PUBLIC burnscape_fire burnscape_wind burnscape_plan)

if(BURNSCAPE_NUMERICS_ONLY)
  return()
endif()

add_library(burnscape_mpi comm/mpi_world.cpp)
target_link_libraries(burnscape_mpi PUBLIC burnscape_comm MPI::MPI_CXX)

add_library(burnscape_launch launch/child_process.cpp launch/machine_limits.cpp launch/slurm.cpp)
target_link_libraries(burnscape_launch PUBLIC burnscape_plan nlohmann_json::nlohmann_json)

add_library(burnscape_cli OBJECT
  cli/arrival_results.cpp cli/behavior_command.cpp cli/burning.cpp cli/calibrate_command.cpp cli/case_fires.cpp
  cli/case_layers.cpp cli/case_wind.cpp cli/check_command.cpp cli/command_line.cpp cli/console.cpp
  cli/init_command.cpp cli/job_sizing.cpp cli/main.cpp cli/opened_case.cpp cli/process.cpp cli/publication.cpp
  cli/run_command.cpp cli/run_report.cpp cli/run_results.cpp cli/submit_command.cpp cli/summary.cpp
  cli/table_command.cpp cli/wind_command.cpp)
target_compile_definitions(burnscape_cli PRIVATE BURNSCAPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(burnscape_cli PUBLIC burnscape_launch burnscape_run burnscape_petsc burnscape_writers CLI11::CLI11 spdlog::spdlog fmt::fmt)

add_executable(burnscape)
target_link_libraries(burnscape PRIVATE burnscape_cli burnscape_gpu)

if(BURNSCAPE_SERVER)
  add_subdirectory(service)
endif()
