// Draws the speed-up and the efficiency of a scaling study from its CSV.
#include <iostream>

#include "io/report/chart.hpp"
#include "io/tables/table.hpp"

namespace burnscape {
namespace {

void plot(const std::string& csv, const std::string& png) {
  Table table(
      {csv, "the study"}, [](const Header& header) { return header.find({"ranks"}).has_value(); }, "ranks");
  Chart speed_up{"Speed-up",
                 "ranks",
                 {{"ideal", {150, 150, 155}}, {"fire", {208, 52, 48}}, {"whole run", {40, 90, 170}}},
                 true};
  Chart efficiency = speed_up;
  efficiency.title = "Efficiency, %";
  speed_up.logarithmic_y = true;
  double first_ranks = 0;
  while (table.next_row()) {
    const auto number = [&](const std::string& name) { return table.number(table.column(name), 1e-9, 1e12); };
    const double ranks = number("ranks");
    if (first_ranks == 0) first_ranks = ranks;
    const auto add = [&](int series, double factor, double share) {
      speed_up.series[series].points.push_back({ranks, factor});
      efficiency.series[series].points.push_back({ranks, 100 * share});
    };
    add(0, ranks / first_ranks, 1);
    add(1, number("fire_speedup"), number("fire_efficiency"));
    add(2, number("total_speedup"), number("total_efficiency"));
  }
  if (first_ranks == 0) throw InputError(csv + " has no rows");
  Canvas canvas(1080, 440);
  speed_up.draw(canvas, {0, 0, 540, 440});
  efficiency.draw(canvas, {540, 0, 1080, 440});
  canvas.save_png(png);
}

}  // namespace
}  // namespace burnscape

int main(int argc, char** argv) try {
  if (argc != 3) throw burnscape::InputError("usage: plot-scaling STUDY.csv PLOT.png");
  burnscape::plot(argv[1], argv[2]);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
