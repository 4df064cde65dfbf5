cmake_minimum_required(VERSION 3.25)
project(burnscape VERSION 0.1.0 LANGUAGES C CXX)  # FindHDF5 needs C.

option(BURNSCAPE_NUMERICS_ONLY "Build only what needs no library: core, kernels, solvers" OFF)
option(BURNSCAPE_TESTS "Build the tests and benchmarks" OFF)
option(BURNSCAPE_CUDA "Build the CUDA back end, if nvcc is found" ON)
option(BURNSCAPE_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Contraction would make results depend on the processor. Dropping errno and traps changes no value, and
# lets loops with roots and selections vectorise.
set(host_flags -ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra -Wshadow
               -Wno-missing-field-initializers $<$<BOOL:${BURNSCAPE_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  list(APPEND host_flags -Wno-restrict)  # It misfires inside std::string.
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${host_flags}>")

if(BURNSCAPE_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(BURNSCAPE_CUDA AND CMAKE_CUDA_COMPILER)
  # Machine code for Turing, Ampere and Hopper, and PTX for what comes after.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "")
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  enable_language(CUDA)
  # CMake 3.25.1 does not know nvcc's flag for C++20, and would silently leave it out.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  # With warnings as errors, a register spill in any kernel fails the build.
  set(cuda_flags --fmad=false --expt-relaxed-constexpr -lineinfo -Xptxas=-warn-spills -Xcompiler=-ffp-contract=off
                 $<$<BOOL:${BURNSCAPE_WERROR}>:-Werror=all-warnings>)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
  set(has_cuda ON)
endif()

find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
if(NOT BURNSCAPE_NUMERICS_ONLY)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS C CXX)
  set(HDF5_PREFER_PARALLEL ON)
  find_package(HDF5 REQUIRED COMPONENTS C HL)
  if(NOT HDF5_IS_PARALLEL)
    message(FATAL_ERROR "burnscape needs parallel HDF5 (Debian: libhdf5-openmpi-dev)")
  endif()
  find_package(GDAL CONFIG REQUIRED)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(PETSC REQUIRED IMPORTED_TARGET PETSc)
  pkg_check_modules(MUPARSER REQUIRED IMPORTED_TARGET muparser)
  find_package(yaml-cpp REQUIRED)
  find_package(hwy REQUIRED)
  find_package(fmt REQUIRED)
  find_package(spdlog REQUIRED)
  find_package(CLI11 REQUIRED)
  find_package(nlohmann_json REQUIRED)
endif()

add_subdirectory(kernels)
add_subdirectory(solvers)
add_subdirectory(src)
add_subdirectory(tools)
if(NOT BURNSCAPE_NUMERICS_ONLY)
  add_subdirectory(io)
endif()
if(BURNSCAPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
