#include "dropin/session.hpp"

#include "core/error.hpp"

namespace ampforge::dropin {

Session::Session(Description description, const std::filesystem::path& param_card)
    : description_(std::move(description)),
      channels_(description_.numbering.diagrams, -1),
      model_(description_.model, param_card, description_.complex_mass_scheme) {
  for (int index = 0; const Numbering::Channel& channel : description_.numbering.channels)
    channels_.at(channel.diagram) = index++;
}

void Session::set_parameter(std::string_view name, double value) {
  model_.set(name, fmt::format("{}", value));
  kernels_.reset();
  evaluator_.reset();
}

const interop::Evaluator& Session::evaluator() {
  // Clients pass points that their cuts have dropped, with any momenta, so nothing is refused.
  if (!evaluator_) {
    evaluator_.emplace(model_.current(),
                       interop::Request{.process = description_.process,
                                        .subprocess = description_.subprocess,
                                        .device = description_.device,
                                        .checks = false,
                                        .options = {.t_channel_widths = description_.t_channel_widths}});
  }
  return *evaluator_;
}

NumberedKernels& Session::kernels() {
  if (!kernels_) kernels_.emplace(evaluator(), description_);
  return *kernels_;
}

int Session::channel_of(int diagram) const {
  if (diagram < 0 || diagram >= std::ssize(channels_) || channels_[diagram] < 0) {
    throw InputError(
        "diagram {} (from 0) is no channel of '{}'; was the library exported for another process?", diagram,
        description_.process);
  }
  return channels_[diagram];
}

}  // namespace ampforge::dropin
