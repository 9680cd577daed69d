#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "graph/table.hpp"
#include "pwa/amplitudes/line_shapes.hpp"
#include "pwa/amplitudes/spin.hpp"
#include "pwa/config/configuration.hpp"

// All that an amplitude, built in or a plug-in, is written with.
namespace ampforge::pwa {

using Slots = std::vector<int>;

/// A peak in the mass of some particles, for the generator to sample [GeV].
struct Resonance {
  std::vector<int> particles;  ///< Ascending.
  double mass = 0;
  double width = 0;

  bool operator==(const Resonance&) const = default;
};

/// What factors leave behind when a model first runs them. Later runs leave nothing new.
struct FactorNotes {
  struct StoredHistogram {
    std::size_t offset, bins;  ///< The edges, then the contents, in `table`.
  };

  Warnings warnings;
  std::vector<double> table{0};
  std::map<std::string, StoredHistogram> histograms;
  std::map<std::string, std::string> shared_settings;
};

/// The words after the class on an `amplitude` line, counted from 0. A wrong one is an error that names the
/// line.
class Arguments {
 public:
  /// What all factors of one calculation have in common.
  struct Context {
    const Configuration& configuration;
    std::span<const Real> variables;
    FactorNotes& notes;
    const graph::Table* table = nullptr;  ///< Null where the event is plain numbers.
    const Reaction* reaction = nullptr;
  };

  Arguments(Line line, const Context& context) : line_(std::move(line)), context_(context) {}

  [[nodiscard]] std::size_t size() const { return line_.arguments.size(); }
  void expect_count(std::size_t least, std::size_t most, std::string_view usage) const {
    line_.expect_count(least, most, usage);
  }

  [[nodiscard]] const std::string& word(std::size_t index) const { return line_.word(index); }
  [[nodiscard]] double number(std::size_t index) const {
    return line_.number(index, context_.notes.warnings);
  }
  [[nodiscard]] int integer(std::size_t index, int least, int most) const {
    return line_.integer(index, context_.notes.warnings, least, most);
  }
  [[nodiscard]] int spin(std::size_t index) const { return integer(index, 0, highest_spin); }
  /// +1 or -1.
  [[nodiscard]] int sign(std::size_t index) const;
  /// A number or a `[parameter]`, which a fit may vary.
  [[nodiscard]] Real value(std::size_t index) const;
  /// A `value` from -1 to 1.
  [[nodiscard]] Real polarisation(std::size_t index) const;
  /// One digit for each slot, as in `234`, or numbers between commas, as in `9,10,11` or `10,`.
  [[nodiscard]] Slots slots(std::size_t index) const;

  /// Removes an argument `key=VALUE` and returns its value as arguments of one word, or of none.
  [[nodiscard]] Arguments take_option(const std::string& key);
  /// Removes the word, and tells whether it was there.
  bool take_flag(const std::string& flag);

  struct Bin {
    Real content;
    Mask is_inside;
  };
  /// The bin of a histogram in a ROOT file that holds `x`; a content of 0 outside its range.
  [[nodiscard]] Bin look_up(const std::string& file, const std::string& histogram, const Real& x) const;

  /// `result`, unless the event breaks the condition: that ends the run with this message.
  [[nodiscard]] Real require(const Mask& condition, const Real& result, const std::string& message) const;
  [[noreturn]] void fail(const std::string& cause) const { line_.fail(cause); }
  void warn(const std::string& remark) const;
  /// Warns if two lines of this class in one reaction differ in arguments `first` to `last` - 1, the
  /// `setting`.
  void note_shared_in_amptools(const std::string& setting, std::size_t first, std::size_t last) const;

 private:
  Line line_;
  const Context& context_;
};

/// The momenta of one event in one ordering: slot 0 is the beam, 1 the recoil, 2 the first meson.
class Event {
 public:
  Event(std::span<const FourVector> momenta, const Ordering& ordering, const Line& line,
        std::vector<Resonance>* resonances)
      : momenta_(momenta), ordering_(ordering), line_(line), resonances_(resonances) {}

  [[nodiscard]] int size() const { return static_cast<int>(ordering_.size()); }
  /// The position on the `reaction` line of the particle in this slot.
  [[nodiscard]] int particle(int slot) const;
  [[nodiscard]] const FourVector& operator[](int slot) const { return momenta_[particle(slot)]; }
  /// Prefer this to `+`: orderings then share the sum.
  [[nodiscard]] FourVector sum(const Slots& slots) const;
  [[nodiscard]] Decay decay(const Slots& first, const Slots& second) const;

  /// Tells the generator of a peak. That changes its speed alone, never its results' distribution.
  void declare_resonance(const Slots& slots, const Real& mass, const Real& width) const;

 private:
  [[nodiscard]] std::vector<int> sorted_particles(const Slots& slots) const;

  std::span<const FourVector> momenta_;
  const Ordering& ordering_;
  const Line& line_;
  std::vector<Resonance>* resonances_;
};

inline Slots join(Slots first, const Slots& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// The classes that `amplitude` and `neg2LnLikContrib` lines may name.
struct Classes {
  std::map<std::string, Complex (*)(const Arguments&, const Event&)> factors;
  std::map<std::string, Real (*)(const Arguments&)> penalties;
};

}  // namespace ampforge::pwa

/// A plug-in is a shared library that defines this function and adds its classes.
extern "C" void ampforge_add_classes(ampforge::pwa::Classes& classes);
