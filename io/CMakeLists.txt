set(corine_csv ${PROJECT_SOURCE_DIR}/inputs/fuel/corine.csv)
file(READ ${corine_csv} CORINE_TABLE)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${corine_csv})
configure_file(landscape/corine_table.hpp.in ${PROJECT_BINARY_DIR}/generated/io/landscape/corine_table.hpp @ONLY)

# Needs no MPI.
add_library(burnscape_readers
  case/case_document.cpp case/case_draft.cpp case/case_reader.cpp case/fire_section.cpp case/formula_set.cpp
  case/ignitions_section.cpp case/landscape_section.cpp case/output_section.cpp case/resolved_case.cpp
  case/run_file_import.cpp case/setting.cpp case/timeline_keys.cpp case/weather_section.cpp case/wind_section.cpp
  landscape/aligned_band.cpp landscape/band_names.cpp landscape/band_units.cpp landscape/barriers.cpp
  landscape/dataset_parts.cpp landscape/distortion.cpp landscape/fuel_map.cpp landscape/fuel_names.cpp
  landscape/gdal_access.cpp landscape/input_band.cpp landscape/input_watch.cpp landscape/layer_units.cpp
  landscape/unit_checks.cpp text/farsite_weather.cpp text/observations.cpp text/time_columns.cpp text/weather_columns.cpp
  landscape/ignition_file.cpp landscape/landscape_layers.cpp landscape/layer_reader.cpp landscape/north_field.cpp
  landscape/point_columns.cpp landscape/raster_frame.cpp landscape/raster_landscape.cpp landscape/resampled_layer.cpp
  landscape/vector_access.cpp landscape/working_grid.cpp text/fire_sizes.cpp text/fuel_file.cpp text/moisture_file.cpp
  text/run_file.cpp text/scenario_file.cpp text/stream_file.cpp text/table.cpp text/text_file.cpp text/timetable.cpp
  wind/atm_index.cpp wind/station_file.cpp wind/wind_grids.cpp)
target_include_directories(burnscape_readers PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(burnscape_readers PUBLIC burnscape_core GDAL::GDAL PRIVATE ${YAML_CPP_LIBRARIES} PkgConfig::MUPARSER)

add_library(burnscape_writers
  output/checkpoint.cpp output/durable_files.cpp output/fire_list.cpp output/folder_journal.cpp output/geotiff.cpp
  output/grid_mapping.cpp output/html_page.cpp output/isochrone_file.cpp output/json_file.cpp output/map_fields.cpp output/map_outputs.cpp
  output/output_folder.cpp output/qgis_style.cpp output/result_file.cpp output/tally_log.cpp
  output/wind_folder_cache.cpp output/wind_outputs.cpp picture/canvas.cpp picture/chart.cpp picture/map_picture.cpp
  picture/progression_picture.cpp picture/stroke_font.cpp)
target_link_libraries(burnscape_writers
  PUBLIC burnscape_readers burnscape_mpi hdf5::hdf5 nlohmann_json::nlohmann_json fmt::fmt PRIVATE hdf5::hdf5_hl)
