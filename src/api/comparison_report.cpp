#include "api/comparison_report.hpp"

#include "api/report_parts.hpp"
#include "io/case/resolved_case.hpp"

namespace burnscape {
namespace {

/// A normal estimate lies within so many standard errors of the truth 95 times in 100.
constexpr double errors_for_95 = 1.96;

std::string with_sign(double value, const DisplayUnit& unit, int digits = 3) {
  return (value > 0 ? "+" : "") + unit(value, digits);
}

/// A MeasureText words one measure for a reader.
struct MeasureText {
  const ComparedMeasure& measure;
  DisplayUnits shown;
  bool is_area = measure.name == "mean_area_ha";
  bool is_value = measure.name == "value_change";
  DisplayUnit unit = is_area ? shown.area() : DisplayUnit{};
  double margin = errors_for_95 * measure.standard_error;

  [[nodiscard]] std::string name() const {
    return is_area ? "Area burned" : is_value ? "Net value change" : "Assets reached";
  }
  [[nodiscard]] std::string interval() const {
    return with_sign(measure.difference - margin, unit) + " to " +
           with_sign(measure.difference + margin, unit);
  }
  [[nodiscard]] std::string verdict() const {
    if (measure.difference == 0 && margin == 0) return "no change";
    if (std::fabs(measure.difference) <= margin) return "within chance";
    return (measure.difference > 0) == is_value ? "better" : "worse";
  }
  /// A change in a net loss is given as that of the loss, so that less is better for every measure.
  [[nodiscard]] KeyFigure key_figure(const std::string& other) const {
    const bool is_loss = is_value && measure.base < 0;
    const double sign = is_loss ? -0.01 : 1;
    return {other + ": " + lower_case(is_loss ? "Expected loss" : name()),
            measure.base != 0 ? with_sign(measure.difference / measure.base, in_percent, 2)
                              : with_sign(measure.difference, unit),
            fmt::format("From {} to {}{}: {}.", unit(sign * measure.base, 4), unit(sign * measure.other, 4),
                        is_loss ? " whole units of value" : "", verdict())};
  }
};

}  // namespace

void write_comparison_report(const Context& context, const PairedCases& cases, const Burned& burned,
                             const Comparison& result, const ResultHeading& heading,
                             std::span<const std::string> pictures) {
  const Inputs& base = cases.base;
  const DisplayUnits shown{base.settings.output.us_units};
  HtmlPage page(title_of(base, "Comparison"));
  page.paragraph(
      fmt::format("The same {} burned on the base and on {}. Each figure is the mean for one {}, and says "
                  "how a case differs from the base.",
                  counted(result.fires, "fire"), counted(std::ssize(result.others), "other case"),
                  result.is_annual ? "year" : "fire"));
  std::vector<KeyFigure> figures;
  TableRows rows{{"Case", "Measure", "Base", "This case", "Difference", "95% interval", "Verdict"}};
  for (const Comparison::Other& other : result.others) {
    for (const ComparedMeasure& measure : other.measures) {
      const MeasureText text{measure, shown};
      // With several cases, each shows only its last measure, which is the nearest to a loss.
      if (result.others.size() == 1 || &measure == &other.measures.back())
        figures.push_back(text.key_figure(other.name));
      rows.push_back({other.name, text.name(), text.unit(measure.base, 4), text.unit(measure.other, 4),
                      with_sign(measure.difference, text.unit), text.interval(), text.verdict()});
    }
  }
  figures.resize(std::min(figures.size(), max_table_rows));
  page.key_figures(figures);
  page.table(rows);
  page.paragraph(
      "A verdict of better or worse means that the 95% interval leaves out 0. The interval allows for the "
      "chance in "
      "which fires were burned, and not for errors in the fuels, the weather or the fire model. "
      "comparison.csv has "
      "these figures.");

  page.heading("Where burn probability changes");
  page.paragraph(
      "Blue ground burns less often than in the base, and yellow to purple ground more often. Ground with no "
      "colour is unchanged.");
  for (std::size_t index = 0; const MapField& field : heading.fields) {
    if (const std::string& picture = pictures[index++]; field.is_pictured)
      page.picture(picture, field.file + ", " + field.meaning + ".");
  }
  TableRows treatments;
  list_treatments(base, "The base: ", shown, treatments);
  for (const PairedCase& other : cases.others)
    list_treatments(other.inputs, other.name + ": ", shown, treatments);
  if (!treatments.empty()) {
    page.heading("Treatments");
    page.table(treatments);
  }
  add_warnings(context, page);

  page.heading("The cases");
  page.paragraph(
      "A fire starts in the same cell in every case, and all take the wind over the base's landscape. It "
      "burns again only if a change can affect it.");
  rows = {{"Case", "Fires burned again"}};
  for (const Comparison::Other& other : result.others)
    rows.push_back({other.name, with_thousands(other.fires_burned_again)});
  page.table(rows);
  page.paragraph("The base:");
  page.listing(heading.resolved_case);
  const std::string& own = heading.resolved_case;
  for (const PairedCase& other : cases.others) {
    std::string lines;
    std::istringstream resolved(resolved_case(other.inputs.settings));
    for (std::string line; std::getline(resolved, line);) {
      if (own.find(line + '\n') == std::string::npos) lines += line + '\n';
    }
    if (lines.empty()) continue;
    page.paragraph("The settings of " + other.name + " that the base lacks:");
    page.listing(lines);
  }
  add_timings(context, burned, page);
  page.save(burned.folder / "report.html");
}

}  // namespace burnscape
