// Draws the speed-up and the efficiency of a scaling study from its CSV.
#include <iostream>

#include "io/report/chart.hpp"
#include "io/tables/table.hpp"

namespace burnscape {
namespace {

void plot(const std::string& csv, const std::string& png) {
  Table table(
      {csv, "the study"}, [](const Header& header) { return header.find({"ranks"}).has_value(); }, "ranks");
  const std::array<std::string, 2> phases{"fire", "total"};
  Chart speed_up{"Speed-up",
                 "ranks",
                 {{"ideal", {150, 150, 155}}, {"fire", {208, 52, 48}}, {"whole run", {40, 90, 170}}},
                 true};
  Chart efficiency = speed_up;
  efficiency.title = "Efficiency, %";
  speed_up.logarithmic_y = true;
  while (table.next_row()) {
    const auto number = [&](const std::string& name) { return table.number(table.column(name), 1e-9, 1e12); };
    const double ranks = number("ranks");
    const double first_ranks =
        speed_up.series[0].points.empty() ? ranks : speed_up.series[0].points.front().x;
    speed_up.series[0].points.push_back({ranks, ranks / first_ranks});
    efficiency.series[0].points.push_back({ranks, 100});
    for (std::size_t phase = 0; phase < phases.size(); ++phase) {
      speed_up.series[phase + 1].points.push_back({ranks, number(phases[phase] + "_speedup")});
      efficiency.series[phase + 1].points.push_back({ranks, 100 * number(phases[phase] + "_efficiency")});
    }
  }
  if (speed_up.series[0].points.empty()) throw InputError(csv + " has no rows");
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
