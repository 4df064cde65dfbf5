add_library(burnscape_core core/fuel_models.cpp core/quantity.cpp core/tally.cpp core/text.cpp)
target_include_directories(burnscape_core PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)

add_library(burnscape_comm comm/collectives.cpp comm/thread_ranks.cpp)
target_link_libraries(burnscape_comm PUBLIC burnscape_core PRIVATE Threads::Threads)

add_library(burnscape_plan plan/cost_model.cpp plan/dealer.cpp plan/decomposition.cpp
                           plan/ignition_lattice.cpp plan/ignition_list.cpp)
target_link_libraries(burnscape_plan PUBLIC burnscape_core)

add_library(burnscape_run run/backend.cpp run/behavior_phase.cpp run/fire_phase.cpp run/reduction.cpp
                          run/survey.cpp run/wind_phase.cpp)
target_link_libraries(burnscape_run PUBLIC burnscape_fire burnscape_wind burnscape_plan)

if(BURNSCAPE_NUMERICS_ONLY)
  return()
endif()

add_library(burnscape_mpi comm/mpi_world.cpp)
target_link_libraries(burnscape_mpi PUBLIC burnscape_comm MPI::MPI_CXX)

add_library(burnscape_cli OBJECT
  cli/behavior_command.cpp cli/check_command.cpp cli/command_line.cpp cli/console.cpp cli/main.cpp
  cli/opened_case.cpp cli/publication.cpp cli/run_command.cpp cli/table_command.cpp cli/wind_command.cpp
  cli/wind_tools.cpp)
target_compile_definitions(burnscape_cli PRIVATE BURNSCAPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(burnscape_cli PUBLIC burnscape_run burnscape_petsc burnscape_writers CLI11::CLI11 spdlog::spdlog)

add_executable(burnscape)
target_link_libraries(burnscape PRIVATE burnscape_cli burnscape_gpu)
