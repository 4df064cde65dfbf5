#include "api/case_wind.hpp"
#include "api/output_transaction.hpp"
#include "comm/collectives.hpp"
#include "io/results/geotiff.hpp"
#include "run/behavior_phase.hpp"

namespace burnscape {
namespace {

struct Product {
  const char* file;
  float BehaviorCell::* member;
  const char* name;
  const char* unit;
  bool averages = true;
};

constexpr std::array<Product, 6> products{{
    {"spread_rate.tif", &BehaviorCell::rate_m_min, "head-fire spread rate along the slope", "m/min"},
    {"spread_direction.tif", &BehaviorCell::direction_deg, "direction that the head moves toward", "degree",
     false},
    {"length_to_breadth.tif", &BehaviorCell::length_to_breadth, "length to breadth", ""},
    {"fireline_intensity.tif", &BehaviorCell::intensity_kw_m, "fireline intensity", "kW/m"},
    {"flame_length.tif", &BehaviorCell::flame_length_m, "flame length", "m"},
    {"fire_type.tif", &BehaviorCell::type, "0 none, 1 surface, 2 passive crown, 3 active crown", "", false},
}};

}  // namespace

void behavior_command(const Invocation& call) {
  const OpenedCase opened = open_case(call, Purpose::behavior);
  std::vector<std::string> names(products.size());
  std::ranges::transform(products, names.begin(), &Product::file);
  OutputTransaction transaction(call, opened, "behavior", names);

  const std::filesystem::path folder = transaction.begin_writing();
  CaseWind winds(call, opened, folder / "wind", transaction.case_id());
  const SpreadProblem problem =
      make_spread_problem(opened.settings, *opened.landscape, winds.for_fires(std::nullopt).at_20ft,
                          opened.first_weather(), opened.local);

  call.console.begin(Phase::behavior, "mapping fire behaviour");
  std::vector<GeoTiff<float>> files;
  on_root(call.world, [&] {
    for (const Product& product : products)
      files.emplace_back(folder / product.file, opened.grid(), GeoTiffOptions{.averages = product.averages})
          .describe(product.name, product.unit);
  });
  const auto write = [&](View<const BehaviorCell> cells) {
    for (std::size_t index = 0; index < products.size(); ++index) {
      files[index].write(tabulate(cells.box, [&](Cell cell) { return cells[cell].*products[index].member; }));
    }
  };
  map_behavior(call.world, problem, opened.scan.data_mask, call.backend.threads(), write, call.console);
  on_root(call.world, [&] { std::ranges::for_each(files, &GeoTiff<float>::close); });
  transaction.publish();
  call.console.report(concat("The behaviour of ", counted(opened.scan.mapped_cells, "cell"), " is in ",
                             call.options.output_folder));
}

}  // namespace burnscape
