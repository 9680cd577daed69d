// Tree-level matrix elements for C++17: ampforge.h with ownership and exceptions. docs/library.md is its
// manual.
#pragma once

#include <complex>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "ampforge.h"

namespace ampforge {

class Error : public std::runtime_error {
 public:
  Error(int status, const char* message) : std::runtime_error(message), status_(status) {}
  /// AMPFORGE_FAILED or AMPFORGE_BAD_INPUT.
  [[nodiscard]] int status() const { return status_; }

 private:
  int status_;
};

inline void throw_unless_ok(int status) {
  if (status != AMPFORGE_OK) throw Error(status, ampforge_error());
}

class Model {
 public:
  explicit Model(const std::string& name = "sm", const std::string& param_card = {},
                 bool complex_mass_scheme = false) {
    ampforge_model* made = nullptr;
    throw_unless_ok(
        ampforge_model_load(name.c_str(), param_card.c_str(), complex_mass_scheme ? 1 : 0, &made));
    handle_.reset(made);
  }

  /// Matrix elements that exist keep the old value.
  void set(const std::string& name, double value) {
    throw_unless_ok(ampforge_model_set(handle_.get(), name.c_str(), value));
  }

  [[nodiscard]] std::complex<double> get(const std::string& name) const {
    double real = 0;
    double imaginary = 0;
    throw_unless_ok(ampforge_model_get(handle(), name.c_str(), &real, &imaginary));
    return {real, imaginary};
  }

  [[nodiscard]] const ampforge_model* handle() const { return handle_.get(); }

 private:
  std::unique_ptr<ampforge_model, void (*)(ampforge_model*)> handle_{nullptr, ampforge_model_free};
};

using Options = ampforge_options;
using Batch = ampforge_batch;

/// Copies share their kernels. Any number of threads may use one at once.
class MatrixElement {
 public:
  explicit MatrixElement(const std::string& process, const Model& model = Model(),
                         const Options& options = {}) {
    ampforge_me* made = nullptr;
    throw_unless_ok(ampforge_me_create(model.handle(), process.c_str(), &options, &made));
    handle_.reset(made, ampforge_me_free);
  }

  [[nodiscard]] int particles() const { return ampforge_me_particles(handle()); }
  [[nodiscard]] int incoming() const { return ampforge_me_incoming(handle()); }

  [[nodiscard]] std::vector<int> pdg_codes() const {
    std::vector<int> codes(particles());
    throw_unless_ok(ampforge_me_describe(handle(), codes.data(), nullptr));
    return codes;
  }

  /// [GeV]
  [[nodiscard]] std::vector<double> masses() const {
    std::vector<double> values(particles());
    throw_unless_ok(ampforge_me_describe(handle(), nullptr, values.data()));
    return values;
  }

  void evaluate(const Batch& batch) const { throw_unless_ok(ampforge_me_evaluate(handle(), &batch)); }

  /// The values for rows of momenta, with the param card's alpha_s.
  [[nodiscard]] std::vector<double> operator()(const std::vector<double>& momenta) const {
    if (width() == 0 || momenta.size() % width() != 0)
      throw Error(AMPFORGE_BAD_INPUT, "the momenta are no whole number of events");
    std::vector<double> values(momenta.size() / width());
    Batch batch{};
    batch.events = values.size();
    batch.momenta = momenta.data();
    batch.values = values.data();
    evaluate(batch);
    return values;
  }

  /// Rows of RAMBO points with this total energy [GeV].
  [[nodiscard]] std::vector<double> random_momenta(std::size_t events, double energy,
                                                   uint32_t seed = 1) const {
    std::vector<double> momenta(events * width());
    throw_unless_ok(ampforge_me_random_momenta(handle(), events, energy, seed, momenta.data(), nullptr));
    return momenta;
  }

  [[nodiscard]] const ampforge_me* handle() const { return handle_.get(); }

 private:
  [[nodiscard]] std::size_t width() const { return std::size_t{4} * particles(); }

  std::shared_ptr<ampforge_me> handle_;
};

}  // namespace ampforge
