#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <memory>

#include "device/threads.hpp"

/// The compiled part of the Python package. Its callers in python/ampforge convert, document and type.
namespace ampforge::python {

namespace nb = nanobind;
using nb::literals::operator""_a;

/// A NumPy array that takes over the values.
template <class Element>
nb::object to_numpy(std::vector<Element> values, std::initializer_list<std::size_t> shape) {
  auto owned = std::make_unique<std::vector<Element>>(std::move(values));
  Element* const data = owned->data();
  const nb::capsule owner(owned.release(),
                          [](void* kept) noexcept { delete static_cast<std::vector<Element>*>(kept); });
  return nb::ndarray<nb::numpy, Element>(data, shape, owner).cast();
}

/// For work without the GIL to call often. Ten times a second it lets Python's signal handlers run, and
/// throws what they raise.
class SignalPoll {
 public:
  void operator()() {
    const auto now = std::chrono::steady_clock::now();
    if (now - last_ < std::chrono::milliseconds(100)) return;
    last_ = now;
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

/// On at most this many threads, or on all for 0.
inline void without_gil(int threads, const std::function<void()>& work) {
  const nb::gil_scoped_release released;
  device::with_threads(threads, work);
}

void bind_matrix_elements(nb::module_& module);
void bind_runs(nb::module_& module);
void bind_partial_waves(nb::module_& module);
void bind_ewald(nb::module_& module);

}  // namespace ampforge::python
