#pragma once

#include <filesystem>

#include "io/checkpoint/json_file.hpp"

namespace burnscape {

/// Makes a file, or a folder's list of names, reach the disk (fsync). Throws a RunError on failure.
void flush_to_disk(const std::filesystem::path& path);

/// Each throws a RunError with the system's reason on failure.
void make_folder(const std::filesystem::path& path);
void move_file(const std::filesystem::path& from, const std::filesystem::path& to);

/// Replaces a file atomically, even if the process is killed. The new content is first written in `scratch`.
void replace_json(const std::filesystem::path& path, const Json& content,
                  const std::filesystem::path& scratch);

/// Returns a digest of a file's bytes, or an empty text if it cannot be read.
std::string digest_of_file(const std::filesystem::path& path);

/// Returns `stem` followed by eight random hexadecimal digits.
std::string unique_name(const std::string& stem);

/// A FolderLock keeps other processes from changing a folder's records while it lives. It locks nothing on a
/// file system without flock, or after waiting 30 s for a hung process, so callers need other guards too.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

}  // namespace burnscape
