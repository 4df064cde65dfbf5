#include "io/history/frisk_file.hpp"

#include <numeric>

#include "io/history/wind_table.hpp"
#include "io/tables/table.hpp"

namespace burnscape {
namespace {

/// A row of the time series has the mean, the deviation, the current year and the date before its years.
constexpr std::size_t columns_before_years = 4;

/// A FriskDay is one row of the time series. A negative index marks a missing day.
struct FriskDay {
  CivilDate date;
  std::vector<double> by_year;
};

class FriskReader {
 public:
  explicit FriskReader(const InputFile& file)
      : file_(file), line_(file, read_text(file, std::size_t{16} << 20)) {}

  /// Returns the rows of the time series, and sets `years` to any that its header names.
  std::vector<FriskDay> read_series(std::vector<int>& years) {
    skip_to("Time Series Data");
    const std::vector<std::string> header = next_values();
    const double count = parse_number(header.front()).value_or(days_in_season);
    if (count < 1 || count > 366) line_.reject("the time series must have 1 to 366 days");
    for (const std::string& word : header) {
      const double year = parse_number(word).value_or(0);
      if (year >= first_record_year && year <= last_record_year) years.push_back(static_cast<int>(year));
    }
    std::vector<FriskDay> days(static_cast<std::size_t>(count));
    for (FriskDay& day : days) {
      const std::vector<std::string> values = next_values();
      if (values.size() <= columns_before_years)
        line_.reject(
            "a day needs its mean, deviation, current value and date, and then its value in each past year");
      const std::string& date = values[columns_before_years - 1];
      std::optional<Timestamp> time = parse_timestamp(date, DayOrder::month_first);
      if (!time) time = parse_timestamp(date + "/2000", DayOrder::month_first);
      if (!time) line_.reject("'{}' is not a date; write month/day/year", date.substr(0, 40));
      day = {date_of(date_at(time->wall_s)),
             numbers_in(std::span(values).subspan(columns_before_years), -1e4)};
      if (day.by_year.size() != days.front().by_year.size())
        line_.reject("the days have different numbers of years");
    }
    return days;
  }

  std::vector<DangerDay> read_percentiles() {
    skip_to("Percentiles");
    next_values();
    std::vector<DangerDay> rows(100);
    for (DangerDay& row : rows) {
      const std::vector<double> values = numbers_in(next_values());
      if (values.size() < 7 || std::ranges::min(std::span(values).subspan(1, 6)) == 0)
        line_.reject(
            "a percentile needs its ERC, and the 1, 10, 100 and 1000-hour, herb and woody moistures");
      const auto share = [&](int column) { return values[column] * units::percent; };
      row = {0, values[0], {share(1), share(2), share(3), share(5), share(6)}, share(4)};
    }
    if (rows.front().index > rows.back().index) std::ranges::reverse(rows);
    if (!std::ranges::is_sorted(rows, {}, &DangerDay::index))
      line_.reject("the percentiles' ERC is not in order");
    return rows;
  }

  std::vector<WindShare> read_winds() {
    skip_to("Wind Speed vs Dir");
    const std::vector<std::string> size = next_values();
    const double speeds = parse_number(size.front()).value_or(0);
    if (speeds < 1 || speeds > 100) line_.reject("write the numbers of speeds and of directions, as in 6 8");
    std::vector<WindShare> winds;
    for (int month = 0; month <= 12; ++month) {
      if (month > 0) next_values();
      const std::vector<std::string> header = next_values();
      WindRose rose{.from_deg = numbers_in(std::span(header).subspan(1))};
      while (std::ssize(rose.speeds_mph) < std::lround(speeds)) {
        const std::vector<double> row = numbers_in(next_values());
        if (row.size() != 1 + rose.from_deg.size())
          line_.reject("a row needs a speed, and a share for each direction");
        rose.speeds_mph.push_back(row.front());
        rose.shares.insert(rose.shares.end(), row.begin() + 1, row.end());
      }
      rose.calm_pct = numbers_in(std::array{next_values().front()}).front();
      if (rose.calm_pct > 100) line_.reject("write the share of calms in percent");
      rose.add_to(winds, month);
    }
    return winds;
  }

 private:
  void skip_to(std::string_view title) {
    while (!squeezed_name(line_.text()).starts_with(squeezed_name(title))) {
      if (!line_.next())
        throw FileError(file_, " has no section '{}'; export it from FireFamilyPlus as a fire risk file",
                        title);
    }
  }

  std::vector<std::string> next_values() {
    while (line_.next()) {
      if (std::vector<std::string> values = line_.values(); !values.empty()) return values;
    }
    throw FileError(file_, " ends before its last month of winds; export it again");
  }

  [[nodiscard]] std::vector<double> numbers_in(std::span<const std::string> words, double lowest = 0) const {
    std::vector<double> numbers;
    for (const std::string& word : words) {
      const double number = numbers.emplace_back(parse_number(word, true).value_or(NAN));
      if (std::isnan(number) || number < lowest || number > 1e4)
        line_.reject("'{}' is not a number from {:g} to 10000", word.substr(0, 40), lowest);
    }
    return numbers;
  }

  const InputFile& file_;
  LineReader line_;
};

std::vector<DangerDay> dated_series(std::span<const FriskDay> rows, std::span<const int> years) {
  std::vector<DangerDay> days;
  for (std::size_t column = 0; column < years.size(); ++column) {
    for (const FriskDay& row : rows) {
      const std::optional<double> midnight_s = midnight_of(years[column], row.date.month, row.date.day);
      if (midnight_s && row.by_year[column] >= 0) days.push_back({date_at(*midnight_s), row.by_year[column]});
    }
  }
  std::ranges::sort(days, {}, &DangerDay::date);
  return days;
}

/// Returns the first year for which the days of large fires lie farthest above their date's mean, if no other
/// year comes close.
std::optional<int> first_year_by_fires(std::span<const FriskDay> rows, std::span<const PastFire> fires) {
  constexpr double clear_lead = 1.3;
  const int years = static_cast<int>(rows.front().by_year.size());
  std::map<int, std::pair<double, int>> excess_by_first;
  for (int last_date = INT32_MIN; const PastFire& fire : fires) {
    const CivilDate date = date_of(fire.date);
    const auto row = std::ranges::find_if(
        rows, [&](const FriskDay& day) { return day.date.month == date.month && day.date.day == date.day; });
    if (std::exchange(last_date, fire.date) == fire.date || row == rows.end()) continue;
    std::vector<double> known = row->by_year;
    std::erase_if(known, [](double index) { return index < 0; });
    for (int column = 0; column < years; ++column) {
      if (row->by_year[column] < 0) continue;
      auto& [excess, days] = excess_by_first[date.year - column];
      excess += row->by_year[column] -
                std::accumulate(known.begin(), known.end(), 0.0) / static_cast<double>(known.size());
      ++days;
    }
  }
  std::vector<std::pair<double, int>> scores{{0, 0}, {0, 0}};
  for (const auto& [first, sum] : excess_by_first)
    scores.emplace_back(sum.first / std::sqrt(sum.second), first);
  std::ranges::sort(scores, std::greater<>());
  return scores[0].first > clear_lead * scores[1].first ? std::optional(scores[0].second) : std::nullopt;
}

}  // namespace

void read_frisk(const InputFile& file, std::optional<int> first_year, ZoneRecord& record,
                Observer& observer) {
  FriskReader reader(file);
  std::vector<int> years;
  const std::vector<FriskDay> rows = reader.read_series(years);
  record.percentiles = reader.read_percentiles();
  record.winds = reader.read_winds();
  const int count = static_cast<int>(rows.front().by_year.size());
  if (std::ssize(years) == count && first_year && *first_year != years.front())
    throw FileError(file, " says that it begins in {}; remove first_year", years.front());
  if (std::ssize(years) != count) {
    constexpr const char* fix = "as in `frisk: {file: FILE, first_year: 1992}`";
    if (!first_year && !record.large_fires.empty()) {
      first_year = first_year_by_fires(rows, record.large_fires);
      if (!first_year)
        throw FileError(file,
                        " does not say which years it holds, so its days cannot be matched with the fires; "
                        "state them, {}",
                        fix);
      observer.warn(
          fmt::format("{} does not say which years it holds; they are taken to be {} to {}, in which the "
                      "fires match it best. State them, {}",
                      file.path, *first_year, *first_year + count - 1, fix));
    }
    years.resize(count);
    std::iota(years.begin(), years.end(), first_year.value_or(rows.front().date.year - count + 1));
  }
  record.days = dated_series(rows, years);
  if (record.days.empty()) throw FileError(file, " has no past value of ERC");
  if (const auto twice = std::ranges::adjacent_find(record.days, {}, &DangerDay::date);
      twice != record.days.end())
    throw FileError(file, " has two values for {}; keep one", format_date(twice->date));
}

}  // namespace burnscape
