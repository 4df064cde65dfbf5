#include "service/job_store.hpp"

#include <SQLiteCpp/Statement.h>
#include <SQLiteCpp/VariadicBind.h>
#include <fmt/format.h>

#include "base/errors.hpp"
#include "service/json_text.hpp"

namespace burnscape {

// A field that an earlier release did not store takes its default.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Job, id, name, estimate, submitted_s, deadline_s, feasible,
                                                state, partial, progress, worker, error, outputs, finish_s,
                                                estimated_run_s, run_s, attempts, is_launched, flavour,
                                                launched_s, cutoff_s, is_removed, other, warnings,
                                                burned_fires)

namespace {

/// The version covers the tables, the JSON of a job's record and the layout of a job's folder.
constexpr int schema_version = 1;

template <class... Values>
void execute(SQLite::Database& database, const char* sql, const Values&... values) {
  SQLite::Statement statement(database, sql);
  SQLite::bind(statement, values...);
  statement.exec();
}

}  // namespace

JobStore::JobStore(const std::filesystem::path& path)
    : database_(path.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, 5000) {
  const int version = database_.execAndGet("PRAGMA user_version").getInt();
  if (version > schema_version)
    throw InputError(path.string() + " is from a later burnscape; use that one, or another --data");
  // Under an exclusive lock the write-ahead log needs no shared memory, so it works on network file systems.
  database_.exec("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
  if (version == schema_version) return;
  database_.exec(fmt::format(
      "BEGIN; CREATE TABLE jobs (id TEXT PRIMARY KEY, record TEXT NOT NULL);"
      "CREATE TABLE flavours (name TEXT PRIMARY KEY, startup_s REAL NOT NULL, pace REAL NOT NULL);"
      "PRAGMA user_version = {}; COMMIT",
      schema_version));
}

std::vector<Job> JobStore::jobs() {
  std::vector<Job> all;
  for (SQLite::Statement rows(database_, "SELECT record FROM jobs ORDER BY rowid"); rows.executeStep();)
    all.push_back(nlohmann::json::parse(rows.getColumn(0).getString()).get<Job>());
  return all;
}

void JobStore::save(const Job& job) {
  execute(database_, "INSERT INTO jobs VALUES (?1, ?2) ON CONFLICT (id) DO UPDATE SET record = ?2", job.id,
          json_text(job));
}

void JobStore::erase(const std::string& id) { execute(database_, "DELETE FROM jobs WHERE id = ?", id); }

std::vector<Flavour> JobStore::with_learned(std::vector<Flavour> flavours) {
  for (Flavour& flavour : flavours) {
    SQLite::Statement row(database_, "SELECT startup_s, pace FROM flavours WHERE name = ?");
    row.bind(1, flavour.name);
    if (!row.executeStep()) continue;
    flavour.startup_s = row.getColumn(0).getDouble();
    flavour.slowdown = row.getColumn(1).getDouble();
  }
  return flavours;
}

void JobStore::save(const Flavour& flavour) {
  execute(database_, "INSERT OR REPLACE INTO flavours VALUES (?, ?, ?)", flavour.name, flavour.startup_s,
          flavour.slowdown);
}

}  // namespace burnscape
