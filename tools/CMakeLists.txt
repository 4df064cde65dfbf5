add_library(burnscape_synthetic synthetic/landscapes.cpp)
target_link_libraries(burnscape_synthetic PUBLIC burnscape_core)

if(NOT BURNSCAPE_NUMERICS_ONLY)
  add_executable(make-example synthetic/make_example.cpp)
  target_link_libraries(make-example PRIVATE burnscape_synthetic burnscape_writers)
endif()
