#pragma once

#include <filesystem>

#include "io/report/chart.hpp"

namespace burnscape {

/// A web page in one file, with no script and no link. All that it is given is text.
class HtmlPage {
 public:
  explicit HtmlPage(std::string title) : title_(std::move(title)) {}

  void heading(const std::string& text);
  void paragraph(const std::string& text);
  void warning(const std::string& text);
  void listing(const std::string& text);
  /// The first row names the columns.
  void table(const std::vector<std::vector<std::string>>& rows);
  /// Pictures and charts that follow each other stand side by side where they fit.
  void picture(const std::string& png, const std::string& caption);
  void chart(const Chart& chart, const std::string& caption);

  void save(const std::filesystem::path& path) const;

 private:
  std::string title_;
  std::string body_;
};

}  // namespace burnscape
