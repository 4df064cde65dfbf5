#include "io/checkpoint/durable_files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <random>
#include <thread>

#include <fmt/format.h>

#include "base/errors.hpp"
#include "base/hash.hpp"
#include "base/stopwatch.hpp"

namespace burnscape {

namespace fs = std::filesystem;

void flush_to_disk(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY);
  // Some file systems cannot flush a folder, and say so with EINVAL.
  const bool flushed = descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL);
  const int cause = errno;
  if (descriptor >= 0) close(descriptor);
  if (!flushed) throw RunError(fmt::format("cannot write {} ({})", path.string(), std::strerror(cause)));
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw RunError(fmt::format("cannot make {} ({})", path.string(), error.message()));
}

void move_file(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::rename(from, to, error);
  if (error) throw RunError(fmt::format("cannot write {} ({})", to.string(), error.message()));
}

void replace_json(const fs::path& path, const Json& content, const fs::path& scratch) {
  const fs::path draft = scratch / path.filename();
  write_json(draft, content);
  flush_to_disk(draft);
  move_file(draft, path);
  flush_to_disk(path.parent_path());
}

std::string digest_of_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  Digest digest;
  for (std::vector<char> piece(1 << 18); file.read(piece.data(), std::ssize(piece)).gcount() > 0;)
    digest.add_bytes(std::as_bytes(std::span(piece).first(file.gcount())));
  return file.eof() ? fmt::format("{:016x}", digest.value()) : "";
}

std::string unique_name(const std::string& stem) {
  return fmt::format("{}{:08x}", stem, std::random_device()());
}

FolderLock::FolderLock(const fs::path& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
  const Stopwatch waited;
  while (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK && waited.seconds() < 30)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

FolderLock::~FolderLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

}  // namespace burnscape
