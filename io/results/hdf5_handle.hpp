#pragma once

#include <exception>
#include <stdexcept>
#include <string>
#include <utility>

#include <hdf5.h>

namespace burnscape {

/// A failed HDF5 call. It ends the job without agreement among ranks, because the other ranks may be waiting
/// inside a collective call.
class Hdf5Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Returns the result of an HDF5 call, or throws Hdf5Error with the innermost cause if it is negative.
template <class Result>
Result hdf5_checked(Result result) {
  if (result >= 0) return result;
  std::string cause;
  const auto keep_innermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &cause);
  // Keep only the operating system's message, which HDF5 buries among details of the call.
  constexpr std::string_view mark = "error message = '";
  if (const std::size_t start = cause.find(mark); start != std::string::npos)
    cause = cause.substr(start + mark.size(), cause.find('\'', start + mark.size()) - start - mark.size());
  throw Hdf5Error(cause);
}

/// Owns an HDF5 identifier of any kind.
class Hdf5Handle {
 public:
  Hdf5Handle() = default;
  explicit Hdf5Handle(hid_t id) : id_(hdf5_checked(id)) {}
  Hdf5Handle(Hdf5Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Hdf5Handle& operator=(Hdf5Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  /// Closing can be collective, so it is skipped during an exception, which may be on this rank alone.
  ~Hdf5Handle() {
    if (id_ != H5I_INVALID_HID && std::uncaught_exceptions() == 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }

  void close() { hdf5_checked(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

 private:
  hid_t id_ = H5I_INVALID_HID;
};

}  // namespace burnscape
