#include "io/report/html_page.hpp"

#include <cpl_string.h>
#include <fmt/format.h>

#include "io/landscape/gdal_access.hpp"
#include "io/tables/text_output.hpp"

namespace burnscape {
namespace {

constexpr const char* style = R"(
body { font: 16px/1.45 system-ui, sans-serif; color: #28282d; background: #fff; max-width: 1320px; margin: 2em auto; padding: 0 1em }
h1 { font-size: 2.1em; margin-bottom: .2em; overflow-wrap: anywhere }
h2 { border-bottom: 1px solid #ddd; margin-top: 1.8em; break-after: avoid }
p { max-width: 52em }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(13em, 1fr)); gap: 1em; margin: 1.5em 0 }
.figures div { border-top: 3px solid #d03430; padding-top: .4em; break-inside: avoid }
.figures dt { font-weight: 600 }
.figures dd { margin: 0; color: #555; font-size: 14px }
.figures dt + dd { font-size: 1.9em; color: inherit; line-height: 1.3 }
figure { display: inline-block; vertical-align: top; margin: 0 1em 1em 0; width: 640px; max-width: 100%; break-inside: avoid }
figure:first-of-type { width: auto; display: block }
img, svg { max-width: 100%; height: auto }
figcaption { color: #555; font-size: 14px }
table { border-collapse: collapse; margin: 1em 0 }
tr { break-inside: avoid }
th, td { text-align: right; padding: 2px 0 2px 2em; border-bottom: 1px solid #eee; font-variant-numeric: tabular-nums }
th:first-child, td:first-child { text-align: left; padding-left: 0; overflow-wrap: anywhere }
pre { background: #f5f5f2; padding: 1em; white-space: pre-wrap; overflow-wrap: anywhere; font-size: 13px }
.warning { background: #fff3d6; border-left: 4px solid #e9a100; padding: .5em 1em }
@page { margin: 16mm }
@media print {
  body { font-size: 10pt; margin: 0; padding: 0 }
  .figures dd, figcaption { font-size: 8.5pt }
  figure { width: 48%; margin-right: 1% }
  img { max-height: 150mm }
  pre { font-size: 7.5pt }
}
)";

std::string escaped(const std::string& text) {
  return take_string(CPLEscapeString(text.data(), static_cast<int>(text.size()), CPLES_XML));
}

std::string element(std::string_view tag, const std::string& text, std::string_view attributes = "") {
  return fmt::format("<{0}{1}>{2}</{0}>\n", tag, attributes, escaped(text));
}

std::string css_of(Colour colour) { return fmt::format("#{:06x}", colour.packed()); }

/// Collects a drawing as SVG elements.
class Svg final : public Drawing {
 public:
  void line(const std::vector<Vec2>& points, double thickness, Colour colour) override {
    if (points.empty()) return;
    markup += fmt::format(R"(<path d="M{:.1f} {:.1f})", points.front().x, points.front().y);
    for (const Vec2 point : points) markup += fmt::format("L{:.1f} {:.1f}", point.x, point.y);
    markup += fmt::format(R"(" fill="none" stroke="{}" stroke-width="{}"/>)", css_of(colour), thickness);
  }
  void text(Vec2 at, const std::string& words, double size_px) override {
    markup += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" font-size="{}">{}</text>)", at.x, at.y, size_px,
                          escaped(words));
  }

  std::string markup;
};

}  // namespace

void HtmlPage::heading(const std::string& text) { body_ += element("h2", text); }
void HtmlPage::paragraph(const std::string& text) { body_ += element("p", text); }
void HtmlPage::warning(const std::string& text) { body_ += element("p", text, R"( class="warning")"); }
void HtmlPage::listing(const std::string& text) { body_ += element("pre", text); }

void HtmlPage::key_figures(const std::vector<KeyFigure>& figures) {
  body_ += R"(<dl class="figures">)";
  for (const KeyFigure& one : figures)
    body_ +=
        "<div>" + element("dt", one.name) + element("dd", one.value) + element("dd", one.meaning) + "</div>";
  body_ += "</dl>\n";
}

void HtmlPage::table(const TableRows& rows) {
  body_ += "<table>";
  for (const std::vector<std::string>& row : rows) {
    body_ += "<tr>";
    for (const std::string& cell : row) body_ += element(&row == rows.data() ? "th" : "td", cell);
    body_ += "</tr>";
  }
  body_ += "</table>\n";
}

void HtmlPage::picture(const std::string& png, const std::string& caption) {
  const std::string encoded =
      take_string(CPLBase64Encode(static_cast<int>(png.size()), reinterpret_cast<const GByte*>(png.data())));
  body_ += fmt::format(R"(<figure><img alt="{}" src="data:image/png;base64,{}">{}</figure>)",
                       escaped(caption), encoded, element("figcaption", caption));
}

void HtmlPage::chart(const Chart& chart, const std::string& caption) {
  constexpr Box frame{0, 0, 640, 400};
  Svg drawing;
  chart.draw(drawing, frame);
  // The labels were placed by their widths in DejaVu Sans. Verdana's widths are nearly the same.
  body_ += fmt::format(
      R"(<figure><svg role="img" aria-label="{0}" viewBox="0 0 {1} {2}" width="{1}" height="{2}" fill="{3}" )"
      R"(font-family="DejaVu Sans, Verdana, sans-serif" stroke-linecap="round" stroke-linejoin="round">)"
      R"({4}</svg>{5}</figure>)",
      escaped(chart.title), frame.east, frame.south, css_of(ink), drawing.markup,
      element("figcaption", caption));
}

void HtmlPage::save(const std::filesystem::path& path) const {
  std::ofstream file(path);
  file << "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
       << "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
       << element("title", title_) << "<style>" << style << "</style></head>\n<body>" << element("h1", title_)
       << body_ << "</body></html>\n";
  finish_writing(file, path);
}

}  // namespace burnscape
