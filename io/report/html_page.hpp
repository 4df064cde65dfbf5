#pragma once

#include <filesystem>

#include "io/report/chart.hpp"

namespace burnscape {

/// A KeyFigure is one of the few numbers with which a report opens.
struct KeyFigure {
  std::string name;
  std::string value;
  std::string meaning;
};

using TableRows = std::vector<std::vector<std::string>>;

/// A self-contained web page, with no script and no link. Every string is escaped, so users' text is safe.
class HtmlPage {
 public:
  explicit HtmlPage(std::string title) : title_(std::move(title)) {}

  void heading(const std::string& text);
  void paragraph(const std::string& text);
  void warning(const std::string& text);
  /// Adds preformatted text.
  void listing(const std::string& text);
  void key_figures(const std::vector<KeyFigure>& figures);
  /// Adds a table whose first row names the columns.
  void table(const TableRows& rows);
  /// Embeds the bytes of a PNG file. Consecutive pictures and charts stand side by side where they fit.
  void picture(const std::string& png, const std::string& caption);
  void chart(const Chart& chart, const std::string& caption);

  void save(const std::filesystem::path& path) const;

 private:
  std::string title_;
  std::string body_;
};

}  // namespace burnscape
