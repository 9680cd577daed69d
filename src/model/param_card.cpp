#include "model/param_card.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "model/parameter_points.hpp"

namespace ampforge::model {
namespace {

std::string block_named(std::string_view word) {
  const std::string name = lowercase(word);
  return name == "width" ? "decay" : name;
}

/// Looks up the words of a `set` command, and carries it out.
class CardEditor {
 public:
  CardEditor(const RestrictedModel& source, std::vector<Input> inputs)
      : source_(source), ufo_(source.ufo), inputs_(std::move(inputs)) {}

  [[nodiscard]] bool has_block(const std::string& block) const {
    return std::ranges::any_of(inputs_, [&](const Input& input) { return input.key.block == block; });
  }

  /// A name in its exact letter case wins, and then an entry of the card. MadGraph's prefix is optional.
  [[nodiscard]] std::optional<int> parameter_named(std::string_view word) const {
    if (lowercase(word).starts_with("mdl_")) word.remove_prefix(4);
    const std::string lower = lowercase(word);
    std::optional<int> best;
    int best_rank = 0;
    for (int index = 0; const UfoParameter& parameter : ufo_.parameters) {
      const int rank = lowercase(parameter.name) != lower
                           ? 0
                           : 1 + (parameter.key ? 2 : 0) + (parameter.name == word ? 1 : 0);
      if (rank > best_rank) std::tie(best, best_rank) = std::pair(index, rank);
      ++index;
    }
    return best;
  }

  std::vector<Input> set(std::string_view what, std::string_view value, const ParamCard& card) && {
    const std::vector<std::string_view> words = split_words(what);
    if (words.empty() || value.empty())
      throw InputError("name a parameter and its value, as in 'mass 6 172.5'");
    const std::string block = block_named(words[0]);
    const std::optional<int> parameter = words.size() == 1 ? parameter_named(words[0]) : std::nullopt;
    if (parameter) {
      set_parameter(*parameter, value);
    } else if (!has_block(block)) {
      throw InputError("model {} has no {} '{}'{}", source_.name, words.size() == 1 ? "parameter" : "block",
                       words[0], suggestion(lowercase(words[0]), card.names()));
    } else if (words.size() == 2 && lowercase(words[1]) == "all") {
      for (int index = 0; Input & input : inputs_) {
        if (input.source == index++ && input.key.block == block) assign(input, value);
      }
    } else if (words.size() == 2 && lowercase(words[1]) == "scale" && block != "decay" &&
               !parameter_named("scale")) {
      set_scale(block, value);
    } else {
      set_in_block(block, std::span(words).subspan(1), value);
    }
    update_tied(inputs_);
    return std::move(inputs_);
  }

 private:
  void set_in_block(const std::string& block, std::span<const std::string_view> words,
                    std::string_view value) {
    const std::string wanted = lowercase(fmt::format("{}", fmt::join(words, " ")));
    std::vector<std::string> known;
    std::vector<std::string> listed;
    for (const Input& input : inputs_) {
      if (input.key.block != block) continue;
      const std::string code = fmt::format("{}", fmt::join(input.key.code, " "));
      known.push_back(lowercase(ufo_.parameters[input.parameter].name));
      if (wanted == code || wanted == known.back()) return set_parameter(input.parameter, value);
      if (listed.size() < 12) listed.push_back(fmt::format("{} ({})", code, known.back()));
    }
    if (block == "mass" || block == "decay") {
      for (const Particle& particle : ufo_.particles) {
        if (wanted != std::to_string(particle.pdg) && wanted != lowercase(particle.name)) continue;
        const int parameter = block == "mass" ? particle.mass : particle.width;
        if (ufo_.parameters[parameter].name != "ZERO") return set_parameter(parameter, value);
        if (parse_number(value) == 0.0) return;
        throw InputError("model {} has the {} of {} zero under every restriction; choose another model",
                         source_.name, block == "mass" ? "mass" : "width", particle.name);
      }
    }
    throw InputError("block {} of model {} has no entry '{}'{}; it has {}{}", block, source_.name, wanted,
                     suggestion(wanted, known), fmt::join(listed, ", "),
                     known.size() > listed.size() ? " and more" : "");
  }

  void set_scale(const std::string& block, std::string_view value) {
    const double scale = parse_number(value).value_or(0);
    if (scale <= 0)
      throw InputError("the scale of block {} must be a positive number, not '{:.60}'", block, value);
    for (Input& input : inputs_) {
      if (input.key.block == block) input.scale = scale;
    }
  }

  void set_parameter(int parameter, std::string_view value) {
    const auto input = std::ranges::find(inputs_, parameter, &Input::parameter);
    if (input == inputs_.end()) refuse_derived(ufo_.parameters[parameter]);
    if (input->source == input - inputs_.begin()) return assign(*input, value);
    if (parse_number(value) == input->value || lowercase(value) == "default") return;
    const std::string remedy = fmt::format("the model {}-{}", source_.choice.files.name,
                                           freeing_restriction(input - inputs_.begin()));
    if (input->source == no_source) {
      throw InputError("the restriction of model {} fixes {} to {}; to set it, use {}", source_.name,
                       describe(ufo_, *input), input->value, remedy);
    }
    throw InputError("the restriction of model {} ties {} to {}; set that, or use {}", source_.name,
                     describe(ufo_, *input), describe(ufo_, inputs_[input->source]), remedy);
  }

  void assign(Input& input, std::string_view value) const {
    if (lowercase(value) == "default") {
      input = source_.defaults[&input - inputs_.data()];
    } else {
      input.assign(value);
    }
  }

  /// Of those in which the input is free, the one that changes the fewest others.
  [[nodiscard]] std::string freeing_restriction(std::ptrdiff_t index) const {
    std::pair<std::size_t, std::string> best{inputs_.size(), "full"};
    for (const std::string& restriction : source_.choice.files.restrictions()) {
      const std::vector<Input> other = restricted_inputs(ufo_, source_.choice.files, restriction);
      std::size_t changes = 0;
      for (std::size_t i = 0; i < other.size(); ++i) changes += other[i].source != inputs_[i].source ? 1 : 0;
      if (other[index].source == index && changes < best.first) best = {changes, restriction};
    }
    return best.second;
  }

  [[noreturn]] void refuse_derived(const UfoParameter& parameter) const {
    std::vector<std::string> causes;
    const Number value = card_scope(ufo_, inputs_).values[parameter.name];
    for (int index = 0; const Input& input : inputs_) {
      if (input.source != index++ || causes.size() == 6) continue;
      std::vector<Input> moved = inputs_;
      moved[index - 1].value = 0.99 * input.value + 0.01;
      update_tied(moved);
      if (card_scope(ufo_, moved).values[parameter.name] != value) causes.push_back(describe(ufo_, input));
    }
    if (causes.empty()) {
      throw InputError("{} is a constant of model {}; choose a model or restriction in which it is free",
                       parameter.name, source_.name);
    }
    throw InputError("model {} derives {} from {}; set {} in its place", source_.name, parameter.name,
                     fmt::join(causes, ", "), causes.size() == 1 ? "that" : "those");
  }

  const RestrictedModel& source_;
  const Ufo& ufo_;
  std::vector<Input> inputs_;
};

std::shared_ptr<const std::vector<Input>> shared(std::vector<Input> inputs) {
  return std::make_shared<const std::vector<Input>>(std::move(inputs));
}

}  // namespace

ParamCard::ParamCard(std::string_view model_name, const ModelOptions& options)
    : source_(std::make_shared<const RestrictedModel>(read_restricted_model(model_name, options))),
      inputs_(shared(source_->defaults)) {}

std::string ParamCard::location() const { return source_->choice.location(); }

void ParamCard::read(std::string_view text, std::string place) {
  Card card = parse_card(text, std::move(place));
  inputs_ = shared(inputs_from_card(*source_, card));
  card.entries.clear();
  given_ = std::move(card);
}

void ParamCard::read_file(const std::filesystem::path& path) { read(read_bounded(path), path.string()); }

bool ParamCard::knows(std::string_view word) const {
  const CardEditor editor(*source_, *inputs_);
  return editor.has_block(block_named(word)) || editor.parameter_named(word);
}

std::vector<std::string> ParamCard::names() const {
  std::vector<std::string> names{"width"};
  for (const Entry& entry : entries()) {
    if (std::ranges::count(names, entry.key.block) == 0) names.push_back(entry.key.block);
    names.push_back(lowercase(entry.name));
  }
  return names;
}

void ParamCard::set(std::string_view what, std::string_view value) {
  inputs_ = shared(CardEditor(*source_, *inputs_).set(what, trim(value), *this));
}

void ParamCard::set(const CardKey& key, double value) { set(to_string(key), fmt::format("{}", value)); }

void ParamCard::set_decay_table(int pdg, std::vector<Branching> table) {
  given_.decays[pdg] = std::move(table);
}

std::vector<ParamCard::Entry> ParamCard::entries() const {
  std::vector<Entry> entries;
  for (int index = 0; const Input& input : *inputs_) {
    if (input.source != index++) continue;
    entries.push_back({input.key, source_->ufo.parameters[input.parameter].name, input.value, input.open});
  }
  return entries;
}

std::optional<CardKey> ParamCard::width_key(int pdg) const {
  const auto particle = std::ranges::find(source_->ufo.particles, pdg, &Particle::pdg);
  if (particle == source_->ufo.particles.end()) return std::nullopt;
  const auto input = std::ranges::find(*inputs_, particle->width, &Input::parameter);
  if (input == inputs_->end() || input->source != input - inputs_->begin()) return std::nullopt;
  return input->key;
}

std::string ParamCard::text() const { return write_card(*source_, *inputs_, given_); }

Model ParamCard::model() const {
  for (const Input& input : *inputs_) {
    if (input.open.empty()) continue;
    throw InputError("{} is '{}', which {}; give it a number", describe(source_->ufo, input), input.open,
                     input.open == "auto" ? "is not computed here" : "only `ampforge run` carries out");
  }
  return provisional_model();
}

Model ParamCard::provisional_model() const {
  Model model = build_model(*source_, *inputs_);
  model.param_card = text();
  return model;
}

}  // namespace ampforge::model
