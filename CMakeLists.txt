cmake_minimum_required(VERSION 3.25)
project(burnscape VERSION 0.1.0 LANGUAGES C CXX)  # FindHDF5 needs C.

option(BURNSCAPE_NUMERICS_ONLY "Build only the numerics, which need no library" OFF)
option(BURNSCAPE_TESTS "Build the tests and benchmarks" OFF)
option(BURNSCAPE_CUDA "Build the CUDA back end, if nvcc is found" ON)
option(BURNSCAPE_SERVER "Build burnscape-server, whose page needs npm" ON)
option(BURNSCAPE_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
option(CMAKE_UNITY_BUILD "Compile each folder as one unit; turn it off for an editor's index, or for many cores" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# On a cluster, libraries are seldom where the loader looks.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# Contraction would make results depend on the processor. Dropping errno and traps changes no value, and
# lets loops with roots and selections vectorise. Vector types never cross a library's interface, so their ABI is no concern.
set(host_flags -ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra -Wshadow $<$<CXX_COMPILER_ID:GNU>:-Wunused-const-variable=2>
               -Wno-psabi -Wno-missing-field-initializers $<$<BOOL:${BURNSCAPE_WERROR}>:-Werror>)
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
  pkg_check_modules(PETSC IMPORTED_TARGET PETSc)
  pkg_check_modules(MUPARSER REQUIRED IMPORTED_TARGET muparser)
  pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET cairo-ft)
  find_file(BURNSCAPE_FONT DejaVuSans.ttf REQUIRED HINTS $ENV{CONDA_PREFIX}/fonts PATHS /usr/share/fonts
            PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts truetype TTF DOC "The font of the pictures")
  find_package(yaml-cpp REQUIRED)
  find_package(hwy REQUIRED)
  find_package(fmt REQUIRED)
  find_package(spdlog REQUIRED)
  find_package(CLI11 REQUIRED)
  find_package(nlohmann_json REQUIRED)
  if(BURNSCAPE_SERVER)
    find_package(SQLiteCpp REQUIRED)
    # Debian's cpp-httplib is known only to pkg-config, and conda-forge's only to CMake.
    find_package(httplib QUIET)
    if(NOT httplib_FOUND)
      pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
      add_library(httplib::httplib ALIAS PkgConfig::HTTPLIB)
    endif()
  endif()
endif()

include(tools/folders.cmake)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/generated)
add_compile_definitions(BURNSCAPE_VERSION="${PROJECT_VERSION}")

# The numerics. They build with only a compiler, because a GPU host may have nothing else.
burnscape_folder(src/base PUBLIC OpenMP::OpenMP_CXX)
burnscape_folder(src/model USES src/base)
burnscape_folder(src/tally USES src/model)
burnscape_folder(src/comm USES src/base APART mpi_world.cpp)
burnscape_folder(src/plan USES src/model)
burnscape_folder(src/analysis USES src/tally)
burnscape_folder(kernels/device USES src/base)
burnscape_folder(kernels/behavior USES kernels/device src/model)
burnscape_folder(kernels/moisture USES src/base)
burnscape_folder(kernels/wind USES kernels/device src/model)
burnscape_folder(kernels/spread USES kernels/behavior src/tally APART lane_kernels_simd.cpp)
burnscape_folder(kernels/automaton USES kernels/spread)
burnscape_folder(kernels/cuda USES kernels/automaton kernels/wind APART no_gpu.cpp)
burnscape_folder(solvers/weather USES kernels/device src/model)
burnscape_folder(solvers/moisture USES kernels/moisture kernels/device src/model)
burnscape_folder(solvers/behavior USES kernels/behavior)
burnscape_folder(solvers/wind USES kernels/wind solvers/weather src/comm)
burnscape_folder(solvers/spread USES kernels/spread solvers/behavior)
burnscape_folder(solvers/automaton USES kernels/automaton solvers/spread)
burnscape_folder(solvers/level_set USES solvers/spread)
burnscape_folder(solvers/reference USES solvers/automaton solvers/wind APART petsc_solver.cpp no_petsc.cpp)
burnscape_folder(src/run USES solvers/automaton solvers/level_set solvers/moisture solvers/wind src/plan)

if(TARGET hwy::hwy)
  # Highway includes this file once for each instruction set, so it cannot share a unit.
  target_sources(burnscape_kernels_spread PRIVATE kernels/spread/lane_kernels_simd.cpp)
  set_source_files_properties(kernels/spread/lane_kernels_simd.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  foreach(target burnscape_kernels_device burnscape_kernels_spread)
    target_link_libraries(${target} PRIVATE hwy::hwy)
    target_compile_definitions(${target} PRIVATE BURNSCAPE_HAS_HIGHWAY)
  endforeach()
endif()

# Each program links one implementation of gpu.hpp: this one or, in tests, the shim.
add_library(burnscape_gpu OBJECT kernels/cuda/$<IF:$<BOOL:${has_cuda}>,gpu.cu,no_gpu.cpp>)
set_target_properties(burnscape_gpu PROPERTIES UNITY_BUILD OFF)

if(NOT BURNSCAPE_NUMERICS_ONLY)
  target_sources(burnscape_comm PRIVATE src/comm/mpi_world.cpp)
  target_link_libraries(burnscape_comm PUBLIC MPI::MPI_CXX)
  if(PETSC_FOUND)
    target_sources(burnscape_solvers_reference PRIVATE solvers/reference/petsc_solver.cpp)
    target_link_libraries(burnscape_solvers_reference PRIVATE PkgConfig::PETSC)
  else()
    target_sources(burnscape_solvers_reference PRIVATE solvers/reference/no_petsc.cpp)
  endif()

  file(READ inputs/fuel/corine.csv CORINE_TABLE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS inputs/fuel/corine.csv)
  configure_file(io/landscape/corine_table.hpp.in generated/io/landscape/corine_table.hpp @ONLY)

  # The pictures' font is embedded, because a cluster's nodes may have none.
  set_source_files_properties(io/report/font.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                              COMPILE_DEFINITIONS BURNSCAPE_FONT="${BURNSCAPE_FONT}" OBJECT_DEPENDS ${BURNSCAPE_FONT})

  # Folders without loops over cells are optimised less, which shortens the build and no run.
  burnscape_folder(io/tables USES src/model PUBLIC GDAL::GDAL fmt::fmt OPTIMIZE -O2)
  burnscape_folder(io/landscape USES io/tables)
  burnscape_folder(io/weather USES io/landscape OPTIMIZE -O1)
  burnscape_folder(io/case USES io/weather PRIVATE ${YAML_CPP_LIBRARIES} PkgConfig::MUPARSER OPTIMIZE -O1)
  burnscape_folder(io/checkpoint USES io/tables src/tally src/comm PUBLIC nlohmann_json::nlohmann_json OPTIMIZE -O2)
  burnscape_folder(io/results USES io/case io/checkpoint PUBLIC hdf5::hdf5 PRIVATE hdf5::hdf5_hl OPTIMIZE -O2)
  burnscape_folder(io/report USES io/results PRIVATE PkgConfig::CAIRO OPTIMIZE -O2)
  burnscape_folder(src/launch USES src/plan PUBLIC nlohmann_json::nlohmann_json fmt::fmt OPTIMIZE -O1)
  burnscape_folder(src/api USES src/run src/analysis solvers/reference io/report OPTIMIZE -O1)
  burnscape_folder(src/cli USES src/api src/launch PRIVATE CLI11::CLI11 OPTIMIZE -O0)

  # The library of src/cli holds main().
  add_executable(burnscape)
  target_link_libraries(burnscape PRIVATE burnscape_cli burnscape_gpu)
  if(BURNSCAPE_SERVER)
    add_subdirectory(src/service)
  endif()
endif()

add_subdirectory(tools)
if(NOT BURNSCAPE_NUMERICS_ONLY)
  include(tools/packaging.cmake)
endif()
if(BURNSCAPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
