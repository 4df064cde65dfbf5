// Draws one fire in uniform fuel by each spread method, and prints each one's overlap with the exact ellipse.
#include <fmt/format.h>

#include "base/errors.hpp"
#include "io/report/canvas.hpp"
#include "tests/support/fires.hpp"

namespace burnscape::test {
namespace {

constexpr Cell origin{20, 118};
constexpr int zoom = 2;
constexpr int heading_px = 52;

void draw_panel(Canvas& canvas, int left_px, const std::string& name, const SpreadProblem& problem) {
  const Raster<float> arrival = burn_from(problem, origin);
  const ExactEllipse exact(problem, origin);
  const auto inside = [&](Cell pixel) {
    return exact.holds(
        {(pixel.column + 0.5) / zoom - origin.column - 0.5, origin.row + 0.5 - (pixel.row + 0.5) / zoom});
  };
  for_each_cell(Tiling{zoom}.cells_of(arrival.box()), [&](Cell pixel) {
    const bool on_outline = inside(pixel) != inside({pixel.column + 1, pixel.row}) ||
                            inside(pixel) != inside({pixel.column, pixel.row + 1});
    if (!on_outline && arrival[Tiling{zoom}.tile_of(pixel)] < 0) return;
    canvas.fill(Box::of({left_px + pixel.column, heading_px + pixel.row}),
                on_outline ? ink : Colour{244, 150, 70});
  });
  canvas.text({left_px + 12.0, 24}, name, 15);
  canvas.text({left_px + 12.0, 44}, fmt::format("overlap {:.2f}", exact.overlap(arrival)), 15);
  fmt::print("{}: {:.3f}\n", name, exact.overlap(arrival));
}

void draw_shapes(const std::string& path) {
  const ComputedLandscape plain({150, 135, 30, {}, ""}, [](Cell) { return LandCell{Ground::mapped, 102}; });
  SpreadProblem problem = dry_problem(plain, 45, 232, 0);
  problem.duration_s = duration_of_run(problem, origin, 150);
  fmt::print("length to breadth {:.2f}\n", head_fire_of(problem, origin).length_to_breadth);
  const int panel_px = zoom * plain.grid().columns;
  Canvas canvas(4 * panel_px, heading_px + zoom * plain.grid().rows);
  draw_panel(canvas, 3 * panel_px, "travel time", problem);
  problem.method = FireMethod::automaton;
  draw_panel(canvas, 2 * panel_px, "24 with random sources", problem);
  problem.automaton.jitter = 0;
  draw_panel(canvas, panel_px, "24 neighbours", problem);
  problem.automaton.neighbours = 8;
  draw_panel(canvas, 0, "8 neighbours", problem);
  canvas.save_png(path);
}

}  // namespace
}  // namespace burnscape::test

int main(int argc, char** argv) try {
  if (argc != 2) throw burnscape::InputError("usage: bench-fire-shapes OUT.png");
  burnscape::test::draw_shapes(argv[1]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
