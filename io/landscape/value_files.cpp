#include "io/landscape/value_files.hpp"

#include "io/landscape/ignition_file.hpp"
#include "io/landscape/resampled_layer.hpp"
#include "io/landscape/vector_access.hpp"

namespace burnscape {
namespace {

std::pair<int, int> row_and_column(const CellAmount& one) { return {one.cell.row, one.cell.column}; }

}  // namespace

bool has_features(const ValueSettings& value) {
  return value.response_by_code.empty() && (is_point_table(value.file) || holds_features(value.file));
}

std::vector<CellAmount> read_feature_amounts(const ValueSettings& value, const Grid& grid,
                                             Observer& observer) {
  const IgnitionFeatures read = read_ignition_file(value.file, grid, observer, false, {}, value.field);
  std::vector<double> cells(read.features);
  for (const FeatureCell& one : read.ignited) ++cells[one.ignition];
  if (const auto off_map = std::ranges::count(cells, 0); off_map > 0 && off_map < read.features)
    observer.warn(fmt::format("{}: {} of {} lie off the map, and are left out", value.file.path,
                              with_thousands(off_map), counted(read.features, "feature")));
  std::map<std::pair<int, int>, double> sums;
  for (const auto& [feature, cell] : read.ignited)
    sums[{cell.row, cell.column}] += (read.amounts.empty() ? 1 : read.amounts[feature]) / cells[feature];
  std::vector<CellAmount> amounts;
  amounts.reserve(sums.size());
  for (const auto& [place, amount] : sums) amounts.push_back({{place.second, place.first}, amount});
  return amounts;
}

std::function<Raster<Stake>(Box)> stakes_of_features(std::vector<CellAmount> amounts) {
  return [all = std::move(amounts)](Box box) {
    Raster<Stake> stakes(box);
    for (int row = box.north; row < box.south; ++row) {
      for (auto one = std::ranges::lower_bound(all, std::pair(row, box.west), {}, row_and_column);
           one != all.end() && row_and_column(*one) < std::pair(row, box.east); ++one)
        stakes[one->cell].amount = one->amount;
    }
    return stakes;
  };
}

std::function<Raster<Stake>(Box)> stakes_of_raster(const ValueSettings& value, const Grid& grid) {
  using Kind = ResampledLayer::Kind;
  if (!value.field.empty()) throw FileError(value.file, " is a raster, and has no fields; remove `field`");
  const bool has_codes = !value.response_by_code.empty();
  auto amounts = std::make_shared<ResampledLayer>(value.file, grid, has_codes ? Kind::pixels : Kind::totals);
  auto codes = has_codes ? std::make_shared<ResampledLayer>(value.file, grid, Kind::classes) : nullptr;
  std::map<double, int> responses;
  for (const auto& [code, response] : value.response_by_code) responses.emplace(code, std::ssize(responses));
  return [amounts, codes, responses](Box box) {
    const Raster<double> amount = amounts->read(box, 0);
    const Raster<double> code = codes ? codes->read(box, 0) : Raster<double>();
    return tabulate(box, [&](Cell cell) {
      if (std::isnan(amount[cell])) return Stake{};
      if (amount[cell] < 0 || std::isinf(amount[cell]))
        throw FileError(amounts->file(), " has an amount of {:.10g}; declare that value as nodata",
                        amount[cell]);
      if (!codes) return Stake{amount[cell]};
      if (const auto found = responses.find(code[cell]);
          found != responses.end() && found->first == code[cell])
        return Stake{amount[cell], found->second};
      if (std::isnan(code[cell]) || code[cell] == 0) return Stake{};
      throw FileError(
          codes->file(),
          " has the code {:.10g}, for which the table has no row; add one, or declare it as nodata",
          code[cell]);
    });
  };
}

}  // namespace burnscape
