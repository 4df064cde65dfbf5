#pragma once

#include <filesystem>

#include "io/checkpoint/json_file.hpp"

namespace burnscape {

/// Gives up unless a file, or a folder's list of names, has reached the disk.
void flush_to_disk(const std::filesystem::path& path);

/// These two give up with the system's reason.
void make_folder(const std::filesystem::path& path);
void move_file(const std::filesystem::path& from, const std::filesystem::path& to);

/// Whenever this stops, `path` holds the old content or the new. The new is first written within `scratch`.
void replace_json(const std::filesystem::path& path, const Json& content,
                  const std::filesystem::path& scratch);

/// Returns a digest of a file's bytes, or an empty text if it cannot be read.
std::string digest_of_file(const std::filesystem::path& path);

/// `stem` and eight random digits.
std::string unique_name(const std::string& stem);

/// Keeps other processes from changing a folder's records meanwhile. It holds nothing on a file system that
/// cannot lock a folder, or after half a minute's wait for a process that hangs; its users narrow that risk
/// by other means.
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
