// The numbers of statuses and keys are those of UMAMI 1.3 (madspace/umami.h in MadGraph7).
#include <algorithm>
#include <array>

#include "core/c_calls.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "dropin/entry_points.h"
#include "dropin/session.hpp"

namespace ampforge::dropin::umami {
namespace {

enum Status : std::uint8_t {
  success,
  unspecified_error,
  unsupported_input = 3,
  unsupported_output,
  unsupported_meta = 6,
  missing_input,
  unknown_parameter,
};
enum Meta : std::uint8_t { device_kind, particle_count, diagram_count, helicity_count, colour_count, masses };
enum Input : std::uint8_t {
  momenta,
  alpha_s,
  flavour,
  colour_random,
  helicity_random,
  diagram_random,
  given_diagram = 7
};
enum Output : std::uint8_t { value, diagram_shares, colour, helicity, diagram };

constexpr std::array supported_inputs{true, true, true, true, true, true, false, true};
constexpr std::array required_inputs{true};
constexpr std::array supported_outputs{true, true, true, true, true};
constexpr std::array outputs_without_diagrams{true, false, true, true, false};

template <class Work>
int guarded(const Work& work) {
  int status = unspecified_error;
  if (c_calls::guarded([&] { status = work(); }) != 0)
    fmt::print(stderr, "ampforge: {}\n", c_calls::last_error);
  return status;
}

int give_flags(std::span<const bool> own, const bool** flags, int* count) {
  *flags = own.data();
  *count = static_cast<int>(own.size());
  return success;
}

const auto& outputs_of(const Description& description) {
  return description.numbering.channels.empty() ? outputs_without_diagrams : supported_outputs;
}

/// MadGraph puts `mdl_` before a model's own names.
std::string model_name(const char* name) {
  const std::string lower = lowercase(name);
  return lower.starts_with("mdl_") ? lower.substr(4) : lower;
}

/// The arrays of one call by their keys; null if one is not given.
struct Call {
  std::size_t count, stride, offset;
  std::array<const void*, supported_inputs.size()> inputs{};
  std::array<void*, supported_outputs.size()> outputs{};

  template <class Number>
  [[nodiscard]] const Number* input(Input key) const {
    return inputs[key] == nullptr ? nullptr : static_cast<const Number*>(inputs[key]) + offset;
  }
  template <class Number>
  [[nodiscard]] Number* output(Output key) const {
    return outputs[key] == nullptr ? nullptr : static_cast<Number*>(outputs[key]) + offset;
  }
};

/// Without draws, the sum over helicities may use its fastest basis.
void evaluate_values(Session& session, const Call& call) {
  const auto stride = static_cast<std::ptrdiff_t>(call.stride);
  session.evaluator().evaluate({.events = call.count,
                                .momenta = call.input<double>(momenta),
                                .layout = {.event = 1,
                                           .particle = stride,
                                           .component = stride * std::ssize(session.description().masses)},
                                .alpha_s = call.input<double>(alpha_s),
                                .values = call.output<double>(value)});
}

NumberedKernels::Request request_of(Session& session, const Call& call, std::size_t event) {
  const auto real = [&](Input key, double fallback) {
    return call.inputs[key] == nullptr ? fallback : call.input<double>(key)[event];
  };
  const int given = call.inputs[given_diagram] == nullptr ? -1 : call.input<int>(given_diagram)[event];
  return {real(alpha_s, session.evaluator().model().alpha_s), real(helicity_random, 0.5),
          real(colour_random, 0.5), real(diagram_random, 0.5), given == -1 ? -1 : session.channel_of(given)};
}

void evaluate_with_draws(Session& session, const Call& call) {
  NumberedKernels& kernels = session.kernels();
  const Numbering& numbering = session.description().numbering;
  double* const shares = call.output<double>(diagram_shares);
  for (int index = 0; shares != nullptr && index < numbering.diagrams; ++index)
    std::fill_n(shares + index * call.stride, call.count, 0);

  std::vector<NumberedKernels::Request> requests;
  for (std::size_t first = 0; first < call.count; first += kernels.capacity()) {
    requests.resize(std::min(kernels.capacity(), call.count - first));
    for (std::size_t i = 0; i < requests.size(); ++i) requests[i] = request_of(session, call, first + i);
    const auto results = kernels.run({call.input<double>(momenta) + first, 1, call.stride,
                                      call.stride * session.description().masses.size()},
                                     requests);
    const auto give = [&](auto* to, auto field) {
      if (to != nullptr) std::ranges::transform(results, to + first, field);
    };
    give(call.output<double>(value), &NumberedKernels::Result::value);
    give(call.output<int>(colour), &NumberedKernels::Result::flow);
    give(call.output<int>(helicity), &NumberedKernels::Result::helicity);
    give(call.output<int>(diagram),
         [&](const auto& result) { return numbering.channels[result.channel].diagram; });
    if (shares == nullptr) continue;
    for (std::size_t channel = 0; const std::span<const double> column : kernels.all_shares())
      std::ranges::copy(column, shares + numbering.channels[channel++].diagram * call.stride + first);
  }
}

/// Returns whether all keys are supported.
template <class Pointer, std::size_t size>
bool sort_by_key(std::span<const int> keys, const Pointer* arrays, const std::array<bool, size>& supported,
                 std::array<Pointer, size>& sorted) {
  for (const int key : keys) {
    if (key < 0 || key >= std::ssize(supported) || !supported[key]) return false;
    sorted[key] = *arrays++;
  }
  return true;
}

}  // namespace
}  // namespace ampforge::dropin::umami

namespace umami = ampforge::dropin::umami;
using ampforge::dropin::Description;
using ampforge::dropin::Session;

int ampforge_umami_get_meta(const char* description, int key, void* result) {
  return umami::guarded([&] {
    const Description own = Description::read(description);
    const auto give = [&](std::ptrdiff_t number) {
      *static_cast<int*>(result) = static_cast<int>(number);
      return umami::success;
    };
    switch (key) {
      case umami::device_kind: return give(0);  // The arrays are the host's, wherever the work is done.
      case umami::particle_count: return give(std::ssize(own.masses));
      case umami::diagram_count: return give(own.numbering.diagrams);
      case umami::helicity_count: return give(std::ssize(own.numbering.helicities));
      case umami::colour_count: return give(std::ssize(own.numbering.flows));
      case umami::masses: std::ranges::copy(own.masses, static_cast<double*>(result)); return umami::success;
      default: return umami::unsupported_meta;
    }
  });
}

int ampforge_umami_supported_inputs(const bool** flags, int* count) {
  return umami::give_flags(umami::supported_inputs, flags, count);
}

int ampforge_umami_required_inputs(const bool** flags, int* count) {
  return umami::give_flags(umami::required_inputs, flags, count);
}

int ampforge_umami_supported_outputs(const char* description, const bool** flags, int* count) {
  return umami::guarded(
      [&] { return umami::give_flags(umami::outputs_of(Description::read(description)), flags, count); });
}

int ampforge_umami_initialize(const char* description, void** handle, const char* param_card) {
  return umami::guarded([&] {
    if (param_card == nullptr || *param_card == '\0')
      throw ampforge::InputError("umami_initialize needs the path of a param card, such as the exported one");
    auto session = std::make_unique<Session>(Description::read(description), param_card);
    static_cast<void>(session->evaluator());
    *handle = session.release();
    return umami::success;
  });
}

int ampforge_umami_set_parameter(void* handle, const char* name, double real, double /*imaginary*/) {
  return umami::guarded([&] {
    try {
      static_cast<Session*>(handle)->set_parameter(umami::model_name(name), real);
      return umami::success;
    } catch (const ampforge::InputError& error) {
      fmt::print(stderr, "ampforge: {}\n", error.what());
      return umami::unknown_parameter;
    }
  });
}

int ampforge_umami_get_parameter(void* handle, const char* name, double* real, double* imaginary) {
  return umami::guarded([&] {
    const ampforge::interop::EditableModel& model = static_cast<Session*>(handle)->model();
    static_cast<void>(model.current());  // A fault of the card is no unknown name.
    try {
      const std::complex<double> value = model.parameter(umami::model_name(name));
      *real = value.real();
      if (imaginary != nullptr) *imaginary = value.imag();
      return umami::success;
    } catch (const ampforge::InputError&) {
      return umami::unknown_parameter;
    }
  });
}

int ampforge_umami_matrix_element(void* handle, size_t count, size_t stride, size_t offset,
                                  size_t input_count, const int* input_keys, const void* const* inputs,
                                  size_t output_count, const int* output_keys, void* const* outputs) {
  return umami::guarded([&] {
    Session& session = *static_cast<Session*>(handle);
    umami::Call call{count, stride, offset};
    if (!umami::sort_by_key({input_keys, input_count}, inputs, umami::supported_inputs, call.inputs))
      return umami::unsupported_input;
    if (!umami::sort_by_key({output_keys, output_count}, outputs, umami::outputs_of(session.description()),
                            call.outputs))
      return umami::unsupported_output;
    if (call.inputs[umami::momenta] == nullptr) return umami::missing_input;
    const int* flavours = call.input<int>(umami::flavour);
    if (flavours != nullptr && std::any_of(flavours, flavours + count, [](int index) { return index != 0; }))
      throw ampforge::InputError("the library of '{}' has only the flavour index 0",
                                 session.description().process);

    const bool draws = std::any_of(call.outputs.begin() + 1, call.outputs.end(), std::identity{});
    if (draws) {
      umami::evaluate_with_draws(session, call);
    } else if (call.outputs[umami::value] != nullptr) {
      umami::evaluate_values(session, call);
    }
    return umami::success;
  });
}

int ampforge_umami_free(void* handle) {
  delete static_cast<Session*>(handle);
  return umami::success;
}
