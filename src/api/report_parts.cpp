#include "api/report_parts.hpp"

namespace burnscape {

std::vector<Vec2> scaled(std::vector<Vec2> points, double across, double up) {
  for (Vec2& point : points) point = {across * point.x, up * point.y};
  return points;
}

std::string title_of(const Inputs& inputs, const std::string& subject) {
  const std::string& title = inputs.settings.output.title;
  return title.empty() ? subject + ": " + std::filesystem::path(inputs.path).stem().string() : title;
}

void list_treatments(const Inputs& inputs, const std::string& prefix, DisplayUnits shown, TableRows& rows) {
  for (std::size_t index = 0; const Treatment& treatment : inputs.settings.landscape.treatments) {
    if (rows.empty()) rows.push_back({"Treatment", "Ground changed", "Share of the map"});
    const auto cells = static_cast<double>(inputs.treated_cells[index++]);
    rows.push_back({prefix + describe(treatment), shown.area()(cells * inputs.grid().cell_area_ha()),
                    in_percent(cells / static_cast<double>(inputs.scan.mapped_cells), 2)});
  }
}

void add_warnings(const Context& context, HtmlPage& page) {
  page.heading("Cautions");
  for (const std::string& warning : context.observer.warnings()) page.warning("Warning: " + warning + ".");
  if (context.observer.warnings().empty()) page.paragraph("The run gave no warnings.");
}

void add_timings(const Context& context, const Burned& burned, HtmlPage& page) {
  page.heading("Timings");
  const PhaseSeconds& seconds = burned.seconds;
  page.table({{"Read", "Wind", "Fire", "Write"},
              {format_duration(seconds.read), format_duration(seconds.wind), format_duration(seconds.fire),
               format_duration(seconds.write)}});
  const Backend& backend = context.resources.backend;
  page.paragraph(
      fmt::format("burnscape {}, on {} of {}; back end: {}. A resumed run shows only its last attempt.",
                  BURNSCAPE_VERSION, counted(context.comm.size(), "rank"),
                  counted(backend.threads(), "thread"), backend.name()));
}

}  // namespace burnscape
