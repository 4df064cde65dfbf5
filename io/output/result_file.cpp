#include "io/output/result_file.hpp"

#include <hdf5_hl.h>

#include "io/output/geotiff.hpp"

namespace burnscape {
namespace {

using Shape = std::array<hsize_t, 2>;

Shape shape_of(int rows, int columns) { return {static_cast<hsize_t>(rows), static_cast<hsize_t>(columns)}; }

void prepare_hdf5() {
  // After a failed write, HDF5's own clean-up at exit can crash and hide our message.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

void set_attribute(hid_t object, const char* name, hid_t type, const void* value) {
  const Hdf5Handle scalar(H5Screate(H5S_SCALAR));
  const Hdf5Handle attribute(H5Acreate2(object, name, type, scalar, H5P_DEFAULT, H5P_DEFAULT));
  hdf5_checked(H5Awrite(attribute, type, value));
}

/// Of fixed length: parallel HDF5 cannot write the other kind.
void set_text(hid_t object, const char* name, const std::string& text) {
  const Hdf5Handle type(H5Tcopy(H5T_C_S1));
  hdf5_checked(H5Tset_size(type, text.size()));
  hdf5_checked(H5Tset_strpad(type, H5T_STR_NULLPAD));
  hdf5_checked(H5Tset_cset(type, H5T_CSET_UTF8));
  set_attribute(object, name, type, text.data());
}

/// The spaces, in memory and in the file, of a box of a field.
std::pair<Hdf5Handle, Hdf5Handle> select(hid_t field, Box box) {
  const Shape start = shape_of(box.north, box.west);
  const Shape size = shape_of(box.height(), box.width());
  Hdf5Handle in_file(H5Dget_space(field));
  hdf5_checked(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, size.data(), nullptr));
  return {Hdf5Handle(H5Screate_simple(2, size.data(), nullptr)), std::move(in_file)};
}

void write_crs(hid_t file, const Grid& grid) {
  const Hdf5Handle scalar(H5Screate(H5S_SCALAR));
  const Hdf5Handle crs(
      H5Dcreate2(file, "crs", H5T_NATIVE_INT, scalar, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  if (!grid.crs_wkt.empty()) set_text(crs, "crs_wkt", grid.crs_wkt);
  std::ostringstream transform;
  transform.precision(17);
  for (const double term : geotransform_of(grid)) transform << term << ' ';
  set_text(crs, "GeoTransform", std::string(trimmed(transform.str())));
}

}  // namespace

ResultWriter::ResultWriter(const MpiWorld& world, const std::filesystem::path& path, const Grid& grid,
                           std::int64_t fires, const std::string& resolved_case) {
  prepare_hdf5();
  const Hdf5Handle access(H5Pcreate(H5P_FILE_ACCESS));
  transfer_ = Hdf5Handle(H5Pcreate(H5P_DATASET_XFER));
  if (world.size() > 1) {
    hdf5_checked(H5Pset_fapl_mpio(access, world.handle(), MPI_INFO_NULL));
    hdf5_checked(H5Pset_dxpl_mpio(transfer_, H5FD_MPIO_COLLECTIVE));
  }
  file_ = Hdf5Handle(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
  set_text(file_, "Conventions", "CF-1.8");
  set_attribute(file_, "format_version", H5T_NATIVE_INT, &result_format_version);
  set_attribute(file_, "fires", H5T_NATIVE_INT64, &fires);
  set_text(file_, "case", resolved_case);
  write_crs(file_, grid);

  std::vector<double> eastings(grid.columns);
  std::vector<double> northings(grid.rows);
  for (int column = 0; column < grid.columns; ++column) eastings[column] = grid.centre_of({column, 0}).x;
  for (int row = 0; row < grid.rows; ++row) northings[row] = grid.centre_of({0, row}).y;
  const Hdf5Handle x = make_axis("x", eastings, world.is_root());
  const Hdf5Handle y = make_axis("y", northings, world.is_root());
  counts_ = make_field("burn_count", H5T_NATIVE_UINT32, &no_data_count, grid);
  probability_ = make_field("burn_probability", H5T_NATIVE_FLOAT, &no_data_value, grid);
  set_text(counts_, "long_name", "fires that burned the cell");
  set_text(probability_, "long_name", "burn probability, given one of the case's fires");
  for (const hid_t field : {hid_t{counts_}, hid_t{probability_}}) {
    hdf5_checked(H5DSattach_scale(field, y, 0));
    hdf5_checked(H5DSattach_scale(field, x, 1));
  }
}

Hdf5Handle ResultWriter::make_axis(const char* name, const std::vector<double>& centres, bool writes) {
  const hsize_t size = centres.size();
  const Hdf5Handle space(H5Screate_simple(1, &size, nullptr));
  Hdf5Handle axis(H5Dcreate2(file_, name, H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  if (!writes) hdf5_checked(H5Sselect_none(space));
  hdf5_checked(H5Dwrite(axis, H5T_NATIVE_DOUBLE, space, space, transfer_, centres.data()));
  hdf5_checked(H5DSset_scale(axis, name));
  set_text(axis, "standard_name", concat("projection_", name, "_coordinate"));
  set_text(axis, "units", "m");
  return axis;
}

Hdf5Handle ResultWriter::make_field(const char* name, hid_t type, const void* no_data, const Grid& grid) {
  const Shape size = shape_of(grid.rows, grid.columns);
  const Shape chunk =
      shape_of(std::min(grid.rows, storage_tiling.side), std::min(grid.columns, storage_tiling.side));
  const Hdf5Handle space(H5Screate_simple(2, size.data(), nullptr));
  const Hdf5Handle creation(H5Pcreate(H5P_DATASET_CREATE));
  hdf5_checked(H5Pset_chunk(creation, 2, chunk.data()));
  hdf5_checked(H5Pset_shuffle(creation));
  hdf5_checked(H5Pset_deflate(creation, 1));
  hdf5_checked(H5Pset_fill_value(creation, type, no_data));
  Hdf5Handle field(H5Dcreate2(file_, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT));
  set_attribute(field, "_FillValue", type, no_data);
  set_text(field, "grid_mapping", "crs");
  set_text(field, "units", "1");
  return field;
}

void ResultWriter::write(const ResultTile& tile) {
  const auto [in_memory, in_file] = select(counts_, tile.counts.box());
  hdf5_checked(
      H5Dwrite(counts_, H5T_NATIVE_UINT32, in_memory, in_file, transfer_, tile.counts.values().data()));
  hdf5_checked(H5Dwrite(probability_, H5T_NATIVE_FLOAT, in_memory, in_file, transfer_,
                        tile.probability.values().data()));
}

void ResultWriter::close() {
  counts_.close();
  probability_.close();
  hdf5_checked(H5Fflush(file_, H5F_SCOPE_GLOBAL));
  file_.close();
}

template <class Value>
ResultField<Value>::ResultField(const std::filesystem::path& path, const std::string& name) {
  prepare_hdf5();
  file_ = Hdf5Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
  field_ = Hdf5Handle(H5Dopen2(file_, name.c_str(), H5P_DEFAULT));
}

template <class Value>
Raster<Value> ResultField<Value>::read(Box box) const {
  Raster<Value> values(box);
  const auto [in_memory, in_file] = select(field_, box);
  hdf5_checked(H5Dread(field_, std::is_integral_v<Value> ? H5T_NATIVE_UINT32 : H5T_NATIVE_FLOAT, in_memory,
                       in_file, H5P_DEFAULT, values.values().data()));
  return values;
}

template class ResultField<float>;
template class ResultField<std::uint32_t>;

}  // namespace burnscape
