#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "core/text.hpp"
#include "model/inputs.hpp"

namespace ampforge::model {
namespace {

/// Cards are written with seven digits, and not every copy of a value is rounded alike.
constexpr double card_precision = 1e-6;

/// The Les Houches accords define more of these blocks than any one model uses.
bool is_accord_block(const std::string& block) {
  static const std::set<std::string> blocks{
      "sminputs", "modsel", "minpar", "extpar", "spinfo",  "dcinfo",  "qnumbers", "xsection",
      "gauge",    "hmix",   "msoft",  "alpha",  "stopmix", "sbotmix", "staumix",  "au",
      "ad",       "ae",     "yu",     "yd",     "ye",      "vckmin",  "upmnsin",  "msq2in",
      "msu2in",   "msd2in", "msl2in", "mse2in", "tuin",    "tdin",    "tein"};
  return blocks.contains(block);
}

struct Given {
  const CardEntry* entry;
  std::optional<double> value;  ///< Empty for `auto` or a scan.

  [[nodiscard]] std::string text() const { return value ? fmt::format("{}", *value) : entry->value; }
};

bool is_near(double given, double value) {
  return std::abs(given - value) <= card_precision * std::abs(value);
}

/// Whether a tied entry still has its default, and a comment that says that it follows another: ours, or
/// MadGraph's "name : formula".
bool is_left_as_written(const Given& given, const Input& input) {
  const std::string& comment = given.entry->comment;
  return given.value && is_near(*given.value, input.restriction_value) &&
         (comment.find("tied to") != std::string::npos || comment.find(" : ") != std::string::npos);
}

/// A card's entries for the external parameters of one model, whatever the restriction.
class CardValues {
 public:
  CardValues(const Ufo& ufo, const ModelFiles& files, const Card& card)
      : ufo_(ufo), files_(files), card_(card) {
    for (const UfoParameter& parameter : ufo.parameters) {
      if (!parameter.key) continue;
      keys_.insert(*parameter.key);
      if (std::ranges::count(blocks_, parameter.key->block) == 0) blocks_.push_back(parameter.key->block);
    }
    for (const CardEntry& entry : card.entries) add(entry);
  }

  /// Why the restriction that made `inputs` cannot take the card, or nothing. Sets the values if it can.
  std::optional<std::string> apply(std::vector<Input>& inputs) const {
    for (int index = 0; Input & input : inputs) {
      const auto found = given_.find(input.key);
      if (found != given_.end() && found->second.entry->scale > 0) input.scale = found->second.entry->scale;
      if (input.source == index++) {
        if (found != given_.end()) assign(input, *found->second.entry);
        continue;
      }
      if (input.source != no_source) input.value = input.sign * inputs[input.source].value;
      if (found == given_.end()) continue;
      const Given& given = found->second;
      if (given.value && is_near(*given.value, input.value)) continue;
      if (input.source != no_source && is_left_as_written(given, input)) continue;
      const std::string rule =
          input.source == no_source
              ? fmt::format("fixes it to {}", input.value)
              : fmt::format("ties it to {}, which makes it {}", describe(inputs[input.source]), input.value);
      return fmt::format("{}: {} is {}, but the model's restriction {}", card_.where(*given.entry),
                         describe(input), given.text(), rule);
    }
    return std::nullopt;
  }

  void check_complete(const std::vector<Input>& inputs) const {
    constexpr std::size_t most_named = 8;
    std::vector<std::string> missing;
    for (int index = 0; const Input& input : inputs) {
      // The scale of loop corrections, which the cards of tree-level runs may lack.
      const bool is_needed = input.source == index++ && input.key.block != "loop";
      if (is_needed && !given_.contains(input.key)) missing.push_back(describe(input));
    }
    if (missing.empty()) return;
    if (missing.size() > most_named) {
      missing[most_named] = fmt::format("and {} more", missing.size() - most_named);
      missing.resize(most_named + 1);
    }
    throw InputError("{} lacks {}; add what is missing, or choose the card's model and restriction",
                     card_.place, fmt::join(missing, ", "));
  }

  [[nodiscard]] std::string describe(const Input& input) const { return model::describe(ufo_, input); }

 private:
  void add(const CardEntry& entry) {
    const std::string& block = entry.key.block;
    if (keys_.contains(entry.key)) return add_value(entry.key, entry);
    // The accord's Higgs mixing angle has no code, so FeynRules gives it a block of its own.
    const CardKey angle{"fralpha", {1}};
    if (block == "alpha" && keys_.contains(angle) &&
        std::ranges::count(card_.entries, angle, &CardEntry::key) == 0) {
      return add_value(angle, entry);
    }
    if (is_accord_block(block) && (parse_number(entry.value) || std::ranges::count(blocks_, block) == 0))
      return;
    if (block == "mass" || block == "decay" || std::ranges::count(blocks_, block) != 0) {
      return check_surplus(entry);
    }
    if (!foreign_blocks_.insert(block).second) return;
    const std::string hint = suggestion(block, blocks_);
    if (!hint.empty()) {
      throw InputError("{}: model {} has no block '{}'{}; correct or remove it", card_.where(entry),
                       files_.name, block, hint);
    }
  }

  void assign(Input& input, const CardEntry& entry) const {
    try {
      input.assign(entry.value);
    } catch (const InputError& error) {
      throw InputError("{}: {}", card_.where(entry), error.what());
    }
  }

  /// Empty for `auto` or a scan.
  [[nodiscard]] std::optional<double> number(const CardEntry& entry) const {
    Input input{.key = entry.key};
    assign(input, entry);
    return input.open.empty() ? std::optional(input.value) : std::nullopt;
  }

  void add_value(const CardKey& key, const CardEntry& entry) {
    const std::optional<double> value = number(entry);
    const Given& first = given_.try_emplace(key, Given{&entry, value}).first->second;
    if (value ? first.value != value : lowercase(first.entry->value) != lowercase(entry.value)) {
      throw InputError("{}: {} is {} here but {} on line {}; keep one", card_.where(entry),
                       to_string(entry.key), Given{&entry, value}.text(), first.text(), first.entry->line);
    }
  }

  /// An entry that is no parameter is harmless if it is zero or repeats what the model derives, such as MW.
  void check_surplus(const CardEntry& entry) const {
    const CardKey& key = entry.key;
    const std::string where = card_.where(entry);
    if (key.code.empty()) {
      throw InputError("{}: expected a code and a number in block {}, not '{:.60}'", where, key.block,
                       entry.value);
    }
    if (number(entry) == 0.0) return;
    if ((key.block == "mass" || key.block == "decay") && key.code.size() == 1) {
      if (std::ranges::count(ufo_.gauge_codes, key.code[0]) != 0) return;
      const auto particle = std::ranges::find(ufo_.particles, key.code[0], &Particle::pdg);
      if (particle != ufo_.particles.end()) {
        const UfoParameter& parameter =
            ufo_.parameters[key.block == "mass" ? particle->mass : particle->width];
        if (parameter.key) return check_shared(entry, *parameter.key);
        if (parameter.name != "ZERO") return;
        throw InputError("{}: {} is {}, but model {} has it zero for {} under every restriction; set it to 0",
                         where, to_string(key), entry.value, files_.name, particle->name);
      }
    }
    throw InputError(
        "{}: model {} has no parameter {}; correct or remove the line, or choose the card's model", where,
        files_.name, to_string(key));
  }

  /// `entry` is the mass or width of a particle that takes it from the entry `source`.
  void check_shared(const CardEntry& entry, const CardKey& source) const {
    const auto found = std::ranges::find(card_.entries, source, &CardEntry::key);
    if (found == card_.entries.end()) return;
    const std::optional<double> own = number(entry);
    const std::optional<double> other = number(*found);
    if (!other || (own && is_near(*other, *own))) return;
    throw InputError("{}: model {} takes {} from {}; make the two equal", card_.where(entry), files_.name,
                     to_string(entry.key), to_string(source));
  }

  const Ufo& ufo_;
  const ModelFiles& files_;
  const Card& card_;
  std::set<CardKey> keys_;
  std::vector<std::string> blocks_;
  std::set<std::string> foreign_blocks_;
  std::map<CardKey, Given> given_;
};

/// The restriction with the fewest free parameters that takes the card's values.
std::string tightest_restriction(const Ufo& ufo, const ModelFiles& files, const CardValues& values) {
  std::pair<int, std::string> best{std::numeric_limits<int>::max(), "full"};
  for (const std::string& restriction : files.restrictions()) {
    std::vector<Input> inputs = restricted_inputs(ufo, files, restriction);
    int free = 0;
    for (int index = 0; const Input& input : inputs) free += input.source == index++ ? 1 : 0;
    if (free < best.first && !values.apply(inputs)) best = {free, restriction};
  }
  return best.second;
}

}  // namespace

std::vector<Input> inputs_from_card(const RestrictedModel& source, const Card& card) {
  const Ufo& ufo = source.ufo;
  const ModelChoice& choice = source.choice;
  const CardValues values(ufo, choice.files, card);
  std::vector<Input> inputs = source.inputs;
  values.check_complete(inputs);
  if (const std::optional<std::string> conflict = values.apply(inputs)) {
    throw InputError("{}; change the entry, or use the model {}-{}", *conflict, choice.files.name,
                     tightest_restriction(ufo, choice.files, values));
  }
  return inputs;
}

}  // namespace ampforge::model
