#include "model/exposure.hpp"

#include "base/hash.hpp"

namespace burnscape {

int Exposure::margin() const { return reaches.empty() ? 0 : columns_within(std::ranges::max(reaches), 0); }

Raster<std::uint64_t> Exposure::signatures(Box box, std::span<const double> breaks_m) const {
  Raster<std::uint64_t> sums(box);
  for (const ValueLayer& value : values) {
    std::vector<Digest> responses;
    responses.reserve(value.changes.size());
    for (const std::vector<double>& changes : value.changes)
      responses.push_back(Digest()
                              .add(value.reach >= 0 ? reaches[value.reach] : 0.0)
                              .add_bytes(std::as_bytes(breaks_m))
                              .add_bytes(std::as_bytes(std::span(changes))));
    const Raster<Stake> stakes = value.stakes(box);
    for_each_cell(box, [&](Cell cell) {
      const Stake stake = stakes[cell];
      if (stake.amount != 0) sums[cell] += Digest(responses[stake.response]).add(stake.amount).value();
    });
  }
  return sums;
}

namespace {

std::vector<ReachedSite> sites_in(const Raster<std::uint32_t>& runs, int reach) {
  std::vector<ReachedSite> sites;
  for_each_cell(runs.box(), [&](Cell cell) {
    if (runs[cell] != 0) sites.push_back({cell, reach, runs[cell]});
  });
  return sites;
}

}  // namespace

ExposureTile::ExposureTile(const Exposure& exposure, Cell tile) : sites(exposure.reaches.size()) {
  const Box grid = exposure.landscape->grid().box();
  const Box box = intersection(storage_tiling.cells_of(tile), grid);
  if (exposure.districts) districts = exposure.districts(box);
  if (exposure.values.empty()) return;
  const int classes = exposure.classes;
  const Box around = intersection(box.grown(exposure.margin()), grid);
  const Raster<LandCell> land = sites.empty() ? Raster<LandCell>() : exposure.landscape->read(around);
  first_change = Raster<std::uint32_t>(box, add_run(classes));
  std::vector<Raster<std::uint32_t>> site_runs(sites.size(), Raster<std::uint32_t>(around));
  const double per_unit = 1 / exposure.unit;
  for (const ValueLayer& value : exposure.values) {
    const Raster<Stake> stakes = value.stakes(value.reach >= 0 ? around : box);
    for_each_cell(stakes.box(), [&](Cell cell) {
      const Stake stake = stakes[cell];
      if (stake.amount == 0) return;
      const bool is_site =
          value.reach >= 0 && land[cell].ground == Ground::mapped && is_non_burnable(land[cell].fuel);
      if (!is_site && !box.contains(cell)) return;
      std::uint32_t& first = is_site ? site_runs[value.reach][cell] : first_change[cell];
      if (first == 0) first = add_run(classes);
      for (std::size_t next = first + 1; const double change : value.changes[stake.response])
        changes[next++] += static_cast<std::int64_t>(stake.amount * change * per_unit);
    });
  }
  changes.shrink_to_fit();
  for (int reach = 0; reach < std::ssize(sites); ++reach) sites[reach] = sites_in(site_runs[reach], reach);
  mark_near_sites(box, exposure.margin());
}

std::uint32_t ExposureTile::add_run(int classes) {
  const auto first = static_cast<std::uint32_t>(changes.size());
  changes.resize(changes.size() + classes + 1);
  return first;
}

void ExposureTile::mark_near_sites(Box box, int margin) {
  for (const std::vector<ReachedSite>& of_reach : sites) {
    if (!of_reach.empty() && is_near_site.box().empty()) is_near_site = Raster<std::uint8_t>(box);
    // Sites come from west to east, so each marks only the columns that the one before it in its row has not.
    Box marked;
    for (const ReachedSite& site : of_reach) {
      const Box square = Box::of(site.cell).grown(margin);
      Box fresh = square;
      if (marked.north == square.north && !marked.empty()) fresh.west = std::max(fresh.west, marked.east);
      for_each_cell(intersection(fresh, box), [&](Cell cell) { is_near_site[cell] = 1; });
      marked = square;
    }
  }
}

std::size_t ExposureTile::bytes_for(const Exposure& exposure) {
  const Box tile = storage_tiling.cells_of(Cell{});
  const std::size_t run = sizeof(std::int64_t) * (exposure.classes + 1) + sizeof(ReachedSite);
  return sizeof(std::uint32_t) * tile.area() +
         (exposure.values.empty() ? 0
                                  : run * std::max<std::size_t>(1, exposure.reaches.size()) *
                                        tile.grown(exposure.margin()).area());
}

}  // namespace burnscape
