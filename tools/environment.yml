# This conda environment holds all that the build needs, and installs without root. See docs/install.md.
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
  - libtiff
  - petsc=*=real*
  - yaml-cpp
  - libhwy
  - cli11
  # Older builds of spdlog bundle a fmt of their own, which clashes with ours.
  - spdlog>=1.12
  - fmt
  - nlohmann_json
  - muparser
  - cairo
  - freetype
  - font-ttf-dejavu
  # pkg-config cannot find Cairo without these three.
  - expat
  - xorg-xorgproto
  - zlib
  - cpp-httplib
  - sqlitecpp
  - nodejs
  # The Python package needs these.
  - python>=3.10
  - pybind11
  - xarray
  - rioxarray
  - h5netcdf
  - h5py
  - pandas
  - tqdm
