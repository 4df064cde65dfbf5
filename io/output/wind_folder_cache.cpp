#include "io/output/wind_folder_cache.hpp"

#include <fmt/format.h>

#include <fstream>
#include <random>

#include "core/errors.hpp"
#include "core/hash.hpp"

namespace burnscape {
namespace {

constexpr int cache_format_version = 1;

/// An entry's first line, which vouches for the bytes after it.
std::string heading_of(std::uint64_t key, std::string_view content) {
  return fmt::format("burnscape wind cache, format {}, key {:016x}, digest {:016x}", cache_format_version,
                     key, Digest().add_text(content).value());
}

}  // namespace

void WindFolderCache::prepare() const {
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error)
    refuse("--wind-cache ", folder_.string(), " cannot be made (", error.message(),
           "); choose another folder");
}

std::filesystem::path WindFolderCache::path_of(std::uint64_t key) const {
  return folder_ / fmt::format("{:016x}.wind", key);
}

std::vector<std::byte> WindFolderCache::find(std::uint64_t key) {
  std::ifstream file(path_of(key), std::ios::binary);
  std::string heading;
  std::ostringstream rest;
  if (std::getline(file, heading)) rest << file.rdbuf();
  const std::span<const std::byte> entry = std::as_bytes(std::span(rest.view()));
  return heading == heading_of(key, rest.view()) ? std::vector(entry.begin(), entry.end())
                                                 : std::vector<std::byte>();
}

void WindFolderCache::store(std::uint64_t key, std::span<const std::byte> entry) {
  const std::string_view content(reinterpret_cast<const char*>(entry.data()), entry.size());
  const std::string partial = fmt::format("{}.{:08x}.partial", path_of(key).string(), std::random_device()());
  std::ofstream file(partial, std::ios::binary);
  file << heading_of(key, content) << '\n' << content;
  file.close();
  std::error_code error(file ? 0 : errno, std::generic_category());
  if (file) std::filesystem::rename(partial, path_of(key), error);
  if (file && !error) return;
  const std::string cause = error.message();
  std::filesystem::remove(partial, error);
  give_up("cannot write to --wind-cache ", folder_.string(), " (", cause, ")");
}

}  // namespace burnscape
