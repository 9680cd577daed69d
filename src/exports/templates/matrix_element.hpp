#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "process.hpp"

namespace exported_process {

/// Starts the device, unless the program has. Keep the result until all that follows has been destroyed.
[[nodiscard]] std::shared_ptr<void> start_device();

[[nodiscard]] std::shared_ptr<void> allocate_on_device(std::size_t bytes);
void copy_to_device(void* to, const void* from, std::size_t bytes);
void copy_to_host(void* to, const void* from, std::size_t bytes);

/// Values in the memory that the kernel works on.
template <class Element>
class DeviceArray {
 public:
  explicit DeviceArray(const std::vector<Element>& values)
      : size_(values.size()), memory_(allocate_on_device(size_ * sizeof(Element) + 1)) {
    if (size_ > 0) copy_to_device(data(), values.data(), size_ * sizeof(Element));
  }

  [[nodiscard]] Element* data() const { return static_cast<Element*>(memory_.get()); }

  [[nodiscard]] std::vector<Element> on_host() const {
    std::vector<Element> values(size_);
    if (size_ > 0) copy_to_host(values.data(), data(), size_ * sizeof(Element));
    return values;
  }

 private:
  std::size_t size_;
  std::shared_ptr<void> memory_;
};

/// All pointers are to the device's memory.
struct Events {
  std::size_t count;
  /// [GeV]. Component mu (E, px, py, pz) of a particle is at (4 * particle + mu) * stride + event.
  const double* momenta;
  std::size_t stride;
  const double* alpha_s;  ///< One for each event.
  double* values;         ///< The results [GeV^(8 - 2 particles)].
};

/// The squared matrix element, summed over final and averaged over initial spins and colours, and divided by
/// n! for n identical final particles. An object serves one thread at a time. Failures are exceptions.
class MatrixElement {
 public:
  MatrixElement();

  /// Returns when the values are ready.
  void evaluate(const Events& events);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace exported_process
