add_executable(bench-fire-engine bench/fire_engine.cpp)
target_link_libraries(bench-fire-engine PRIVATE burnscape_run burnscape_reference burnscape_readers fmt::fmt)
