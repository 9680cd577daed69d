#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "generator/compiled_matrix_element.hpp"
#include "io/event.hpp"
#include "process/subprocesses.hpp"

namespace ampforge::generator {

/// The external particles of events from a file, in the frame of their matrix elements.
class EventPoints {
 public:
  /// The process's number, and then the PDG codes in the file's order, the incoming ones first.
  using Kind = std::vector<int>;

  struct Point {
    std::size_t event = 0;
    std::size_t first = 0;  ///< Into `particles`.
    double alpha_s = 0, scale = 0;
  };

  /// `frame` is the run card's `me_frame`. Throws InputError with the cause alone.
  void add(const io::Event& event, std::span<const int> frame);

  std::size_t events = 0;
  std::map<Kind, std::vector<Point>> kinds;
  std::vector<io::EventParticle> particles;
};

/// The squared matrix element of some processes, at the events of a file. Kernels are compiled when they are
/// first needed, and any number of threads may call it.
class EventMatrixElement {
 public:
  /// With Options::selects, the values are those of the events' own helicities. Throws InputError.
  EventMatrixElement(model::Model model, std::span<const process::Definition> processes,
                     const amplitude::Options& options, backend::Target target);

  /// 0 for an event of none of its subprocesses. Throws InputError if the model has other masses.
  [[nodiscard]] std::vector<double> operator()(const EventPoints& points) const;

 private:
  /// A member of a group, and where each of its legs stands among an event's particles.
  struct Term {
    const process::Subprocess* member = nullptr;
    std::size_t kernel = 0;
    std::vector<int> places;
  };
  struct Kernel {
    std::once_flag compiled;
    std::optional<CompiledMatrixElement> program;
    std::map<std::vector<int>, double> helicities;  ///< Their indices.
  };
  using Rows = std::vector<std::pair<const Term*, const EventPoints::Point*>>;

  [[nodiscard]] std::vector<int> written_codes(const process::Subprocess& member) const;
  [[nodiscard]] const std::vector<Term>& terms_of(const EventPoints::Kind& kind) const;
  [[nodiscard]] const Kernel& kernel(std::size_t index) const;
  void add_values(const Kernel& own, const Rows& rows, const EventPoints& points,
                  std::span<double> values) const;

  model::Model model_;
  std::vector<process::Group> groups_;
  amplitude::Options options_;
  backend::Target target_;
  mutable std::deque<Kernel>
      kernels_;  ///< Two for each group: the second has the beams' polarisations swapped.
  mutable std::mutex mutex_;
  mutable std::map<EventPoints::Kind, std::vector<Term>> terms_;
};

}  // namespace ampforge::generator
