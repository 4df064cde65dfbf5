#include "io/results/grid_mapping.hpp"

#include <map>

#include "io/landscape/gdal_access.hpp"

namespace burnscape {
namespace {

/// A projection method under its CF name.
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

}  // namespace

std::optional<GridMapping> grid_mapping_of(const Grid& grid) {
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
  if (method == cf_methods.end()) return std::nullopt;
  GridMapping mapping{method->second.name,
                      {{"false_easting", {crs.GetNormProjParm(SRS_PP_FALSE_EASTING)}},
                       {"false_northing", {crs.GetNormProjParm(SRS_PP_FALSE_NORTHING)}},
                       {"semi_major_axis", {crs.GetSemiMajor()}},
                       {"inverse_flattening", {crs.GetInvFlattening()}},
                       {"longitude_of_prime_meridian", {crs.GetPrimeMeridian()}}}};
  for (const auto& [name, sources] : method->second.parameters) {
    std::vector<double>& values = mapping.parameters.emplace_back(name, std::vector<double>()).second;
    for (const char* source : sources) values.push_back(crs.GetNormProjParm(source));
  }
  return mapping;
}

}  // namespace burnscape
