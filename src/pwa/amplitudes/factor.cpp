#include "pwa/amplitudes/factor.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

#include "core/error.hpp"
#include "io/root/file.hpp"

namespace ampforge::pwa {

int Arguments::sign(std::size_t index) const {
  const int value = integer(index, INT_MIN, INT_MAX);
  if (std::abs(value) != 1)
    fail(fmt::format("argument {} is {}; it must be +1 or -1", index + 1, word(index)));
  return value;
}

Real Arguments::value(std::size_t index) const {
  const std::optional<std::size_t> variable = context_.configuration.variable_of(word(index));
  return variable ? context_.variables[*variable] : number(index);
}

Real Arguments::polarisation(std::size_t index) const {
  const Real degree = value(index);
  if (degree.is_literal() && std::abs(degree.literal()) > 1) {
    fail(fmt::format("the polarisation is {}; it cannot exceed 1", degree.literal()));
  }
  return degree;
}

Slots Arguments::slots(std::size_t index) const {
  const bool has_commas = word(index).find(',') != std::string::npos;
  Slots result;
  for (std::string_view rest = word(index); !rest.empty();) {
    const std::string_view digits = rest.substr(0, has_commas ? rest.find(',') : 1);
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), result.emplace_back());
    if (error != std::errc{} || end != digits.end()) {
      fail(fmt::format("argument {} must list particles, as 23 does, not '{}'", index + 1, word(index)));
    }
    rest.remove_prefix(std::min(rest.size(), digits.size() + (has_commas ? 1 : 0)));
  }
  return result;
}

Arguments Arguments::take_option(const std::string& key) {
  Line option{line_.place, line_.keyword + " " + key};
  const auto found = std::ranges::find_if(
      line_.arguments, [&](const std::string& word) { return word.starts_with(key + "="); });
  if (found != line_.arguments.end()) {
    option.arguments.push_back(found->substr(key.size() + 1));
    line_.arguments.erase(found);
  }
  return {option, context_};
}

bool Arguments::take_flag(const std::string& flag) { return std::erase(line_.arguments, flag) > 0; }

Arguments::Bin Arguments::look_up(const std::string& file, const std::string& histogram,
                                  const Real& x) const {
  FactorNotes& notes = context_.notes;
  const std::string key = file + " " + histogram;
  if (!notes.histograms.contains(key)) {
    try {
      const io::root::Histogram loaded = io::root::File(file).histogram(histogram);
      notes.histograms[key] = {notes.table.size(), loaded.contents.size()};
      notes.table.insert(notes.table.end(), loaded.edges.begin(), loaded.edges.end());
      notes.table.insert(notes.table.end(), loaded.contents.begin(), loaded.contents.end());
    } catch (const InputError& error) {
      fail(error.what());
    }
  }
  const FactorNotes::StoredHistogram& stored = notes.histograms.at(key);
  const graph::Table table = context_.table != nullptr ? *context_.table : graph::Table(notes.table);
  const auto bins = static_cast<double>(stored.bins);
  const auto offset = static_cast<double>(stored.offset);
  const Mask is_inside = (x >= notes.table[stored.offset]) & (x < notes.table[stored.offset + stored.bins]);
  const Real bin = table.find(x, static_cast<int>(stored.bins), offset);
  return {convert(select(is_inside, table.row(bin, bins, 1, offset + bins + 1)[0], 0), x.type()), is_inside};
}

// A kernel cannot stop, so it gives a result that is not finite. The event is then run again as plain
// numbers.
Real Arguments::require(const Mask& condition, const Real& result, const std::string& message) const {
  if (condition.block == nullptr && !condition.literal) fail(message);
  return select(condition, result, std::numeric_limits<double>::infinity());
}

void Arguments::warn(const std::string& remark) const {
  context_.notes.warnings.add(line_.place, line_.keyword + ": " + remark);
}

void Arguments::note_shared_in_amptools(const std::string& setting, std::size_t first,
                                        std::size_t last) const {
  std::string words;
  for (std::size_t i = first; i < std::min(last, size()); ++i) words += word(i) + " ";
  const std::string key = context_.reaction->name + " " + line_.keyword;
  if (context_.notes.shared_settings.try_emplace(key, words).first->second == words) return;
  warn(fmt::format("each line keeps its own {}; AmpTools differs, as it gives one to the whole reaction",
                   setting));
}

int Event::particle(int slot) const {
  if (slot < 0 || slot >= size()) {
    line_.fail(fmt::format("it needs particle {}, but the reaction has particles 0 to {}", slot, size() - 1));
  }
  return ordering_[slot];
}

std::vector<int> Event::sorted_particles(const Slots& slots) const {
  std::vector<int> particles;
  for (const int slot : slots) particles.push_back(particle(slot));
  std::ranges::sort(particles);
  return particles;
}

FourVector Event::sum(const Slots& slots) const {
  FourVector total;
  for (const int index : sorted_particles(slots)) total += momenta_[index];
  return total;
}

Decay Event::decay(const Slots& first, const Slots& second) const {
  return {sum(join(first, second)), sum(first), sum(second)};
}

void Event::declare_resonance(const Slots& slots, const Real& mass, const Real& width) const {
  if (resonances_ == nullptr || !mass.is_literal() || !width.is_literal() || width.literal() <= 0) return;
  resonances_->push_back({sorted_particles(slots), mass.literal(), width.literal()});
}

}  // namespace ampforge::pwa
