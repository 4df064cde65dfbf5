add_library(burnscape_fire
  fire/automaton.cpp fire/automaton_burner.cpp fire/burner.cpp fire/cluster_outcome.cpp fire/cluster_sweeper.cpp fire/fire_model.cpp
  fire/gpu_batch.cpp fire/cpu_period_engine.cpp fire/gpu_period_engine.cpp fire/growth_harvest.cpp fire/head_fires.cpp
  fire/period_ground.cpp fire/timeline_burner.cpp
  fire/gpu_burner.cpp fire/harvest.cpp fire/gpu_link_store.cpp fire/link_store.cpp fire/pace_store.cpp fire/window.cpp)
target_link_libraries(burnscape_fire PUBLIC burnscape_kernels)

add_library(burnscape_wind
  wind/bounded_fit.cpp wind/conjugate_gradients.cpp wind/linear_solve.cpp wind/mass_conserver.cpp wind/mesh_part.cpp wind/mesh_terrain.cpp
  wind/multigrid.cpp wind/preconditioner.cpp wind/station_wind.cpp wind/terrain_wind.cpp wind/wind_basis.cpp
  wind/wind_system.cpp)
target_link_libraries(burnscape_wind PUBLIC burnscape_kernels burnscape_comm)

add_library(burnscape_reference reference/csr.cpp reference/element_assembly.cpp reference/heap_burner.cpp)
target_link_libraries(burnscape_reference PUBLIC burnscape_fire burnscape_wind)

if(TARGET PkgConfig::PETSC)
  add_library(burnscape_petsc reference/petsc_solver.cpp)
  target_link_libraries(burnscape_petsc PUBLIC burnscape_reference PRIVATE PkgConfig::PETSC MPI::MPI_CXX)
endif()
