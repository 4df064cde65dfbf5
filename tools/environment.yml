# All that the build needs, without root. See docs/install.md.
name: burnscape
channels: [conda-forge, nodefaults]
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake>=3.25
  - ninja
  - pkg-config
  - openmpi
  - hdf5=*=mpi_openmpi*
  - libgdal-core
  - libgdal-netcdf
  - petsc=*=real*
  - yaml-cpp
  - libhwy
  - cli11
  - spdlog
  - fmt
  - nlohmann_json
  - muparser
  - cpp-httplib
  - sqlitecpp
  - nodejs
