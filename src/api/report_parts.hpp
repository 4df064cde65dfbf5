#pragma once

#include <numeric>

#include "api/run_files.hpp"
#include "io/report/html_page.hpp"

/// These are the parts that the reports of a run and of a comparison share.
namespace burnscape {

inline constexpr std::size_t max_table_rows = 20;

/// Returns the indexes of the largest of `count` things, largest first, and no more than fit in a table.
template <class Size>
std::vector<int> largest_first(std::size_t count, Size size_of) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::sort(numbers, std::greater<>(),
                    [&](int number) { return std::pair(size_of(number), -number); });
  numbers.resize(std::min(count, max_table_rows));
  return numbers;
}

std::vector<Vec2> scaled(std::vector<Vec2> points, double across, double up);

/// Returns `output.title`, or else a subject and the name of the case's file.
std::string title_of(const Inputs& inputs, const std::string& subject);
/// Adds the rows of a case's treatments to a table of their names and areas.
void list_treatments(const Inputs& inputs, const std::string& prefix, DisplayUnits shown, TableRows& rows);
void add_warnings(const Context& context, HtmlPage& page);
void add_timings(const Context& context, const Burned& burned, HtmlPage& page);

}  // namespace burnscape
