#include "io/results/result_file.hpp"

#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hdf5_hl.h>

#include "base/byte_planes.hpp"
#include "base/threads.hpp"
#include "comm/collectives.hpp"
#include "comm/mpi_world.hpp"
#include "io/results/geotiff.hpp"
#include "io/tables/deflate.hpp"

namespace burnscape {
namespace {

constexpr int result_format_version = 1;

using Shape = std::array<hsize_t, 2>;

Shape shape_of(int rows, int columns) { return {static_cast<hsize_t>(rows), static_cast<hsize_t>(columns)}; }

template <class Value>
hid_t type_of() {
  if (std::is_floating_point_v<Value>) return H5T_NATIVE_FLOAT;
  return sizeof(Value) == 4 ? H5T_NATIVE_UINT32 : H5T_NATIVE_UINT64;
}

/// Sets up the HDF5 library, and returns the property list for opening a file.
Hdf5Handle file_access() {
  // After a failed write, HDF5's own clean-up at exit can crash and hide our message.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  Hdf5Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // Some parallel file systems refuse flock. Each attempt writes a file of its own, so no lock is needed.
  hdf5_checked(H5Pset_file_locking(access, false, true));
  return access;
}

void set_attribute(hid_t object, const char* name, hid_t type, const void* value) {
  const Hdf5Handle scalar(H5Screate(H5S_SCALAR));
  const Hdf5Handle attribute(H5Acreate2(object, name, type, scalar, H5P_DEFAULT, H5P_DEFAULT));
  hdf5_checked(H5Awrite(attribute, type, value));
}

/// Writes a fixed-length string attribute, because parallel HDF5 cannot write variable-length ones.
void set_text(hid_t object, const char* name, const std::string& text) {
  const Hdf5Handle type(H5Tcopy(H5T_C_S1));
  hdf5_checked(H5Tset_size(type, text.size()));
  hdf5_checked(H5Tset_strpad(type, H5T_STR_NULLPAD));
  hdf5_checked(H5Tset_cset(type, H5T_CSET_UTF8));
  set_attribute(object, name, type, text.data());
}

/// Returns the dataspaces, in memory and in the file, that select a box of a field.
std::pair<Hdf5Handle, Hdf5Handle> select(hid_t field, Box box) {
  const Shape start = shape_of(box.north, box.west);
  const Shape size = shape_of(box.height(), box.width());
  Hdf5Handle in_file(H5Dget_space(field));
  hdf5_checked(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, size.data(), nullptr));
  return {Hdf5Handle(H5Screate_simple(2, size.data(), nullptr)), std::move(in_file)};
}

/// A Method is a projection under its name in the CF conventions (appendix F), which netCDF readers follow.
struct Method {
  const char* name;
  /// Pairs each CF parameter with the GDAL parameters that give its values.
  std::vector<std::pair<const char*, std::vector<const char*>>> parameters;
};

constexpr const char* meridian = "longitude_of_central_meridian";
constexpr const char* latitude = "latitude_of_projection_origin";
constexpr const char* parallels = "standard_parallel";
const std::map<std::string, Method> cf_methods{
    {SRS_PT_TRANSVERSE_MERCATOR,
     {"transverse_mercator",
      {{meridian, {SRS_PP_CENTRAL_MERIDIAN}},
       {latitude, {SRS_PP_LATITUDE_OF_ORIGIN}},
       {"scale_factor_at_central_meridian", {SRS_PP_SCALE_FACTOR}}}}},
    {SRS_PT_ALBERS_CONIC_EQUAL_AREA,
     {"albers_conical_equal_area",
      {{meridian, {SRS_PP_LONGITUDE_OF_CENTER}},
       {latitude, {SRS_PP_LATITUDE_OF_CENTER}},
       {parallels, {SRS_PP_STANDARD_PARALLEL_1, SRS_PP_STANDARD_PARALLEL_2}}}}},
    {SRS_PT_LAMBERT_CONFORMAL_CONIC_2SP,
     {"lambert_conformal_conic",
      {{meridian, {SRS_PP_CENTRAL_MERIDIAN}},
       {latitude, {SRS_PP_LATITUDE_OF_ORIGIN}},
       {parallels, {SRS_PP_STANDARD_PARALLEL_1, SRS_PP_STANDARD_PARALLEL_2}}}}},
    {SRS_PT_LAMBERT_AZIMUTHAL_EQUAL_AREA,
     {"lambert_azimuthal_equal_area",
      {{"longitude_of_projection_origin", {SRS_PP_LONGITUDE_OF_CENTER}},
       {latitude, {SRS_PP_LATITUDE_OF_CENTER}}}}},
};

/// Describes the projection as CF does, if it is transverse Mercator, Albers, or Lambert conic or azimuthal.
void write_grid_mapping(hid_t file, hid_t mapping, const Grid& grid) {
  OGRSpatialReference crs = crs_of(grid);
  const auto method_name = [&] {
    return std::string(crs.GetAttrValue("PROJECTION") != nullptr ? crs.GetAttrValue("PROJECTION") : "");
  };
  // CF's Lambert conic has no scale factor, so convert it to the form with two standard parallels.
  if (method_name() == SRS_PT_LAMBERT_CONFORMAL_CONIC_1SP) {
    const std::unique_ptr<OGRSpatialReference> secant(
        crs.convertToOtherProjection(SRS_PT_LAMBERT_CONFORMAL_CONIC_2SP));
    if (secant) crs = *secant;
  }
  const auto method = cf_methods.find(method_name());
  // CF requires a grid mapping to have a name, so a file without that name does not claim to follow CF.
  if (method == cf_methods.end()) return;
  set_text(file, "Conventions", "CF-1.8");
  set_text(mapping, "grid_mapping_name", method->second.name);
  const auto set_numbers = [&](const char* name, const std::vector<double>& values) {
    hdf5_checked(H5LTset_attribute_double(mapping, ".", name, values.data(), values.size()));
  };
  set_numbers("false_easting", {crs.GetNormProjParm(SRS_PP_FALSE_EASTING)});
  set_numbers("false_northing", {crs.GetNormProjParm(SRS_PP_FALSE_NORTHING)});
  set_numbers("semi_major_axis", {crs.GetSemiMajor()});
  set_numbers("inverse_flattening", {crs.GetInvFlattening()});
  set_numbers("longitude_of_prime_meridian", {crs.GetPrimeMeridian()});
  for (const auto& [name, sources] : method->second.parameters) {
    std::vector<double> values;
    for (const char* source : sources) values.push_back(crs.GetNormProjParm(source));
    set_numbers(name, values);
  }
}

void write_crs(hid_t file, const Grid& grid) {
  const Hdf5Handle scalar(H5Screate(H5S_SCALAR));
  const Hdf5Handle crs(
      H5Dcreate2(file, "crs", H5T_NATIVE_INT, scalar, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  if (!grid.crs_wkt.empty()) set_text(crs, "crs_wkt", grid.crs_wkt);
  write_grid_mapping(file, crs, grid);
  set_text(crs, "GeoTransform", fmt::format("{:.17g}", fmt::join(geotransform_of(grid), " ")));
}

}  // namespace

ResultWriter::ResultWriter(const Communicator& world, const std::filesystem::path& path, const Grid& grid,
                           ResultHeading heading, int threads)
    : heading_(std::move(heading)),
      chunk_(intersection(storage_tiling.cells_of(Cell{}), grid.box())),
      is_alone_(world.size() == 1),
      threads_(threads) {
  const Hdf5Handle access = file_access();
  transfer_ = Hdf5Handle(H5Pcreate(H5P_DATASET_XFER));
  if (!is_alone_) {
    const auto* mpi = dynamic_cast<const MpiWorld*>(&world);
    if (mpi == nullptr) throw InputError("several ranks can write result.h5 only as an MpiWorld");
    hdf5_checked(H5Pset_fapl_mpio(access, mpi->handle(), MPI_INFO_NULL));
    // Otherwise each rank writes its own share of the metadata whenever the cache is flushed, and the ranks
    // can wait for each other for ever.
    hdf5_checked(H5Pset_coll_metadata_write(access, true));
    hdf5_checked(H5Pset_dxpl_mpio(transfer_, H5FD_MPIO_COLLECTIVE));
  }
  file_ = Hdf5Handle(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
  set_attribute(file_, "format_version", H5T_NATIVE_INT, &result_format_version);
  set_attribute(file_, "fires", H5T_NATIVE_INT64, &heading_.fires);
  set_text(file_, "case", heading_.resolved_case);
  const Estimator& estimator = heading_.estimator;
  set_text(file_, "probability", estimator.kind());
  if (estimator.layers.weight >= 0)
    set_attribute(file_, "total_weight", H5T_NATIVE_UINT64, &heading_.total_weight);
  if (const std::int64_t seasons = std::llround(estimator.total); estimator.is_annual())
    set_attribute(file_, "seasons", H5T_NATIVE_INT64, &seasons);
  write_crs(file_, grid);

  std::vector<double> eastings(grid.columns);
  std::vector<double> northings(grid.rows);
  for (int column = 0; column < grid.columns; ++column) eastings[column] = grid.centre_of({column, 0}).x;
  for (int row = 0; row < grid.rows; ++row) northings[row] = grid.centre_of({0, row}).y;
  const Hdf5Handle x = make_axis("x", eastings, world.is_root());
  const Hdf5Handle y = make_axis("y", northings, world.is_root());
  for (const MapField& field : heading_.fields)
    add_field<float>(field.dataset, field.meaning, stored_unit_of(field), grid);
  add_field<std::uint32_t>("burn_count", count_meaning, "1", grid);
  if (estimator.layers.weight >= 0)
    add_field<std::uint64_t>("burn_weight", "summed weight of those fires, out of total_weight", "1", grid);
  for (const Hdf5Handle& field : datasets_) {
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
  set_text(axis, "standard_name", fmt::format("projection_{}_coordinate", name));
  set_text(axis, "units", "m");
  return axis;
}

template <class Value>
void ResultWriter::add_field(const std::string& name, const std::string& meaning, const std::string& unit,
                             const Grid& grid) {
  const hid_t type = type_of<Value>();
  const Shape size = shape_of(grid.rows, grid.columns);
  const Shape chunk = shape_of(chunk_.height(), chunk_.width());
  const Hdf5Handle space(H5Screate_simple(2, size.data(), nullptr));
  const Hdf5Handle creation(H5Pcreate(H5P_DATASET_CREATE));
  hdf5_checked(H5Pset_chunk(creation, 2, chunk.data()));
  hdf5_checked(H5Pset_shuffle(creation));
  hdf5_checked(H5Pset_deflate(creation, 1));
  hdf5_checked(H5Pset_fill_value(creation, type, &no_data<Value>));
  const Hdf5Handle& field = datasets_.emplace_back(
      H5Dcreate2(file_, name.c_str(), type, space, H5P_DEFAULT, creation, H5P_DEFAULT));
  set_attribute(field, "_FillValue", type, &no_data<Value>);
  set_text(field, "grid_mapping", "crs");
  set_text(field, "units", unit);
  set_text(field, "long_name", meaning);
}

template <class Value>
ResultWriter::Piece ResultWriter::piece_of(Raster<Value> values, const Raster<std::uint8_t>& mapped) const {
  std::ranges::transform(
      values.values(), mapped.values(), values.values().begin(),
      [](Value value, std::uint8_t has_data) { return has_data != 0 ? value : no_data<Value>; });
  const Box box = values.box();
  if (!is_alone_) return {&type_of<Value>, to_bytes(std::as_const(values).values())};
  Raster<Value> chunk({box.west, box.north, box.west + chunk_.width(), box.north + chunk_.height()},
                      no_data<Value>);
  chunk.paste(values);
  const std::vector<std::uint8_t> planes = split_into_planes<Value>(chunk.values());
  return {&type_of<Value>, deflated(std::as_bytes(std::span(planes)))};
}

std::vector<ResultWriter::Piece> ResultWriter::pieces_of(const TileSums& sums,
                                                         const Raster<std::uint8_t>& mapped) const {
  std::vector<Piece> pieces(datasets_.size());
  parallel_for(threads_, std::ssize(pieces), [&](std::size_t index) {
    const std::size_t fields = heading_.fields.size();
    pieces[index] = index < fields    ? piece_of(heading_.fields[index].values(sums), mapped)
                    : index == fields ? piece_of(sums.counts, mapped)
                                      : piece_of(sums.layers[heading_.estimator.layers.weight], mapped);
  });
  return pieces;
}

void ResultWriter::write(const TileSums& sums, const Raster<std::uint8_t>& mapped) {
  const Box box = mapped.box();
  const bool is_blank = sums.are_zero && std::ranges::count(mapped.values(), 1) == chunk_.area();
  if (is_blank && blank_.empty()) blank_ = pieces_of(sums, mapped);
  const std::vector<Piece> pieces = is_blank ? blank_ : pieces_of(sums, mapped);
  for (std::size_t index = 0; const auto& [type, bytes] : pieces) {
    const Hdf5Handle& field = datasets_[index++];
    if (is_alone_) {
      hdf5_checked(H5Dwrite_chunk(field, transfer_, 0, shape_of(box.north, box.west).data(), bytes.size(),
                                  bytes.data()));
    } else {
      const auto [in_memory, in_file] = select(field, box);
      hdf5_checked(H5Dwrite(field, type(), in_memory, in_file, transfer_, bytes.data()));
    }
  }
}

void ResultWriter::close() {
  for (Hdf5Handle& dataset : datasets_) dataset.close();
  hdf5_checked(H5Fflush(file_, H5F_SCOPE_GLOBAL));
  file_.close();
}

template <class Value>
ResultField<Value>::ResultField(const std::filesystem::path& path, const std::string& name)
    : file_(H5Fopen(path.c_str(), H5F_ACC_RDONLY, file_access())),
      field_(H5Dopen2(file_, name.c_str(), H5P_DEFAULT)) {}

template <class Value>
Raster<Value> ResultField<Value>::read(Box box) const {
  Raster<Value> values(box);
  const auto [in_memory, in_file] = select(field_, box);
  hdf5_checked(H5Dread(field_, type_of<Value>(), in_memory, in_file, H5P_DEFAULT, values.values().data()));
  return values;
}

template class ResultField<float>;
template class ResultField<std::uint32_t>;

}  // namespace burnscape
