// Runs the kernel on the calling thread, with an event in each lane of a vector.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

#include "matrix_element.hpp"
#include "tables.hpp"

// Vectors of so many times 16 bytes.
#if defined(__AVX512F__)
#define WIDENING 4
#elif defined(__AVX__)
#define WIDENING 2
#else
#define WIDENING 1
#endif

namespace exported_process {
namespace {
#include "kernel.hpp"
}  // namespace

std::shared_ptr<void> start_device() { return nullptr; }

std::shared_ptr<void> allocate_on_device(std::size_t bytes) {
  static constexpr std::align_val_t alignment{64};
  return {operator new(bytes, alignment), [](void* memory) { operator delete(memory, alignment); }};
}

void copy_to_device(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
void copy_to_host(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }

struct MatrixElement::State {
  std::vector<double> parameters = parameter_table();
  std::vector<double> coefficients = coefficient_table();
  std::vector<unsigned> words = word_table();
  std::shared_ptr<void> scratch = allocate_on_device(scratch_bytes);

  /// The count is a multiple of LANES.
  void run_vectors(const Events& events) const {
    double* const batches[] = {const_cast<double*>(events.momenta), events.values,
                               const_cast<double*>(events.alpha_s)};
    const size_t strides[] = {events.stride, 0, 0};
    run_kernel(events.count, batches, strides, nullptr, parameters.data(), words.data(), coefficients.data(),
               scratch.get());
  }
};

MatrixElement::MatrixElement() : state_(std::make_shared<State>()) {}

void MatrixElement::evaluate(const Events& events) {
  const std::size_t whole = events.count / LANES * LANES;
  state_->run_vectors({whole, events.momenta, events.stride, events.alpha_s, events.values});
  if (whole == events.count) return;

  // The last event fills the rest of the last vector.
  double momenta[4 * particles * LANES], alpha_s[LANES], values[LANES];
  for (std::size_t lane = 0; lane < LANES; ++lane) {
    const std::size_t event = std::min(whole + lane, events.count - 1);
    for (std::size_t column = 0; column < 4 * particles; ++column)
      momenta[column * LANES + lane] = events.momenta[column * events.stride + event];
    alpha_s[lane] = events.alpha_s[event];
  }
  state_->run_vectors({LANES, momenta, LANES, alpha_s, values});
  std::copy_n(values, events.count - whole, events.values + whole);
}

}  // namespace exported_process
