find_package(Boost REQUIRED COMPONENTS context)

function(add_shim name)
  add_library(${name} OBJECT gpu.cpp runtime.cpp warps.cpp)
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC burnscape_model Boost::context)
  # The kernels read lanes as words, as CUDA code may.
  target_compile_options(${name} PRIVATE -O2 -fno-strict-aliasing)
  # When the linker relaxes another model, it breaks UndefinedBehaviorSanitizer's test of &threadIdx for null.
  target_compile_options(${name} PRIVATE -ftls-model=local-exec)
endfunction()

add_shim(burnscape_shim)
add_executable(burnscape-on-shim)
target_link_libraries(burnscape-on-shim PRIVATE burnscape_cli burnscape_shim)
add_executable(device-check-on-shim)
target_link_libraries(device-check-on-shim PRIVATE burnscape_device_checks burnscape_shim)
add_test(NAME Device.KernelsOnTheShim COMMAND device-check-on-shim kernels jobs)
add_test(NAME Device.FailedAllocationsOnTheShim COMMAND device-check-on-shim faults)
add_test(NAME Device.StopsAndStressOnTheShim COMMAND device-check-on-shim stops stress)
add_executable(device-bench-on-shim ../device/no_cusparse.cpp)
target_link_libraries(device-bench-on-shim PRIVATE burnscape_device_bench burnscape_shim)
add_test(NAME Device.TimedJobsOnTheShim COMMAND device-bench-on-shim trial)

add_shim(burnscape_shim_asan)
target_compile_options(burnscape_shim_asan PRIVATE -O1 -g1 -fsanitize=address)
target_link_options(burnscape_shim_asan PUBLIC -fsanitize=address)
add_executable(device-check-on-shim-asan)
target_link_libraries(device-check-on-shim-asan PRIVATE burnscape_device_checks burnscape_shim_asan)
add_test(NAME Device.KernelsOnTheShimUnderAddressSanitizer COMMAND device-check-on-shim-asan kernels jobs)
# The leak checker needs to trace the process, which containers often forbid.
set_tests_properties(Device.KernelsOnTheShimUnderAddressSanitizer PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
