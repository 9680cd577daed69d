#include <algorithm>
#include <string>

#include "core/c_calls.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "interop/editable_model.hpp"
#include "interop/evaluator.hpp"
#include "interop/public/ampforge.h"

using ampforge::InputError;
using ampforge::c_calls::guarded;
using ampforge::c_calls::required;

struct ampforge_model : ampforge::interop::EditableModel {
  using EditableModel::EditableModel;
};

struct ampforge_me : ampforge::interop::Evaluator {
  using Evaluator::Evaluator;
};

namespace {

std::string text_or(const char* text, const char* fallback) {
  return text != nullptr && *text != 0 ? text : fallback;
}

}  // namespace

const char* ampforge_error() { return ampforge::c_calls::last_error.c_str(); }

/// For the Fortran module's own checks.
extern "C" int ampforge_refuse(const char* message) {
  return guarded([&] { throw InputError("{}", message); });
}

const char* ampforge_version() {
  static const std::string text(ampforge::version());
  return text.c_str();
}

int ampforge_model_load(const char* name, const char* param_card, int complex_mass_scheme,
                        ampforge_model** model) {
  return guarded([&] {
    required(model, "model") = nullptr;
    *model = new ampforge_model(text_or(name, ""), text_or(param_card, ""), complex_mass_scheme != 0);
  });
}

int ampforge_model_set(ampforge_model* model, const char* name, double value) {
  return guarded([&] { required(model, "model").set(&required(name, "name"), fmt::format("{}", value)); });
}

int ampforge_model_get(const ampforge_model* model, const char* name, double* real, double* imaginary) {
  return guarded([&] {
    const std::complex<double> value = required(model, "model").parameter(&required(name, "name"));
    required(real, "real") = value.real();
    if (imaginary != nullptr) *imaginary = value.imag();
  });
}

void ampforge_model_free(ampforge_model* model) { delete model; }

int ampforge_me_create(const ampforge_model* model, const char* process, const ampforge_options* options,
                       ampforge_me** me) {
  return guarded([&] {
    required(me, "me") = nullptr;
    const ampforge_options given = options != nullptr ? *options : ampforge_options{};
    if (given.threads < -1)
      throw InputError("`threads` is {}; give a count, or -1 for all cores", given.threads);
    *me = new ampforge_me(model != nullptr ? model->current() : ampforge_model("", "", false).current(),
                          {.process = &required(process, "process"),
                           .subprocess = text_or(given.subprocess, ""),
                           .device = text_or(given.device, "cpu"),
                           .threads = given.threads < 0 ? 0 : std::max(given.threads, 1),
                           .checks = given.unchecked == 0,
                           .options = {.precision = ampforge::amplitude::parse_precision(
                                           ampforge::lowercase(text_or(given.precision, "f64")))}});
  });
}

void ampforge_me_free(ampforge_me* me) { delete me; }

int ampforge_me_particles(const ampforge_me* me) {
  return me != nullptr ? static_cast<int>(me->legs().size()) : 0;
}

int ampforge_me_incoming(const ampforge_me* me) { return me != nullptr ? me->incoming() : 0; }

int ampforge_me_describe(const ampforge_me* me, int* pdg_codes, double* masses) {
  return guarded([&] {
    for (const ampforge::process::Leg& leg : required(me, "me").legs()) {
      if (pdg_codes != nullptr) *pdg_codes++ = me->model().particles[leg.particle].pdg;
      if (masses != nullptr) *masses++ = me->model().mass(leg.particle);
    }
  });
}

ampforge_layout ampforge_columns(size_t length) {
  const auto column = static_cast<ptrdiff_t>(length);
  return {1, 4 * column, column};
}

ampforge_layout ampforge_aosoa(int particles, size_t lanes) {
  const auto column = static_cast<ptrdiff_t>(lanes);
  return {1, 4 * column, column, lanes, 4 * column * particles};
}

int ampforge_me_evaluate(const ampforge_me* me, const ampforge_batch* batch) {
  return guarded([&] { required(me, "me").evaluate(required(batch, "batch")); });
}

int ampforge_me_random_momenta(const ampforge_me* me, size_t events, double energy, uint32_t seed,
                               double* momenta, double* weights) {
  return guarded([&] {
    if (events > 0)
      required(me, "me").random_momenta(events, energy, seed, &required(momenta, "momenta"), weights);
  });
}
