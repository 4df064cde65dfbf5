#include "io/checkpoint/wind_folder_cache.hpp"

#include <fstream>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/hash.hpp"
#include "io/checkpoint/durable_files.hpp"

namespace burnscape {
namespace {

constexpr int cache_format_version = 1;

/// Returns an entry's first line, which holds the digest of the bytes after it.
std::string header_line_of(std::uint64_t key, std::span<const std::byte> content) {
  return fmt::format("burnscape wind cache, format {}, key {:016x}, digest {:016x}", cache_format_version,
                     key, Digest().add_bytes(content).value());
}

}  // namespace

void WindFolderCache::prepare() const {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error)
    throw InputError(fmt::format("--wind-cache {} cannot be made ({}); choose another folder",
                                 folder_.string(), error.message()));
}

std::filesystem::path WindFolderCache::path_of(std::uint64_t key) const {
  return folder_ / fmt::format("{:016x}.wind", key);
}

std::vector<std::byte> WindFolderCache::find(std::uint64_t key) {
  std::ifstream file(path_of(key), std::ios::binary);
  std::string header;
  if (!std::getline(file, header)) return {};
  const std::streampos start = file.tellg();
  std::vector<std::byte> entry(std::max<std::streamoff>(0, file.seekg(0, std::ios::end).tellg() - start));
  file.seekg(start).read(reinterpret_cast<char*>(entry.data()), std::ssize(entry));
  if (header != header_line_of(key, entry)) entry.clear();
  return entry;
}

void WindFolderCache::store(std::uint64_t key, std::span<const std::byte> entry) {
  const std::string_view content(reinterpret_cast<const char*>(entry.data()), entry.size());
  const std::string partial = unique_name(path_of(key).string() + ".partial-");
  std::ofstream file(partial, std::ios::binary);
  file << header_line_of(key, entry) << '\n' << content;
  file.close();
  std::error_code error(file ? 0 : errno, std::generic_category());
  if (file) std::filesystem::rename(partial, path_of(key), error);
  if (file && !error) return;
  const std::string cause = error.message();
  std::filesystem::remove(partial, error);
  throw RunError(fmt::format("cannot write a wind solve in {} ({})", folder_.string(), cause));
}

}  // namespace burnscape
