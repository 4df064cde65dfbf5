add_library(burnscape_synthetic synthetic/landscapes.cpp synthetic/records.cpp)
target_link_libraries(burnscape_synthetic PUBLIC burnscape_solvers_climate)

if(NOT BURNSCAPE_NUMERICS_ONLY)
  add_executable(make-example synthetic/make_example.cpp)
  target_link_libraries(make-example PRIVATE burnscape_synthetic burnscape_io_results)
  add_executable(make-landscape synthetic/make_landscape.cpp)
  target_link_libraries(make-landscape PRIVATE burnscape_synthetic burnscape_io_results OpenMP::OpenMP_CXX CLI11::CLI11)
  add_executable(plot-scaling plot_scaling.cpp)
  target_link_libraries(plot-scaling PRIVATE burnscape_io_report)
  # These programs spend their time in the libraries, so their own code is compiled for a quick build.
  set_property(TARGET make-example plot-scaling APPEND PROPERTY COMPILE_OPTIONS -O0)
  set_property(TARGET make-landscape APPEND PROPERTY COMPILE_OPTIONS -O1)
endif()
