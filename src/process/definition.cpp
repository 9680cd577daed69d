#include "process/definition.hpp"

#include <algorithm>
#include <charconv>
#include <climits>
#include <map>
#include <optional>

#include "core/error.hpp"
#include "core/text.hpp"

namespace ampforge::process {
namespace {

using Labels = std::map<std::string, std::vector<int>>;

std::optional<int> find_pdg(const model::Model& model, int pdg) {
  const auto found = std::ranges::find(model.particles, pdg, &model::Particle::pdg);
  return found == model.particles.end() ? std::nullopt : std::optional<int>(found - model.particles.begin());
}

/// MadGraph's predefined labels, and each particle's own name.
Labels default_labels(const model::Model& model) {
  std::vector<int> partons{21, 2, 4, 1, 3, -2, -4, -1, -3};
  if (const auto b = find_pdg(model, 5); b && model.particles[*b].mass == model::no_parameter) {
    partons.insert(partons.end(), {5, -5});
  }
  const Labels codes{{"p", partons},   {"j", partons},       {"l+", {-11, -13}},
                     {"l-", {11, 13}}, {"vl", {12, 14, 16}}, {"vl~", {-12, -14, -16}}};
  Labels labels;
  for (const auto& [label, members] : codes) {
    for (const int pdg : members) {
      if (const auto particle = find_pdg(model, pdg)) labels[label].push_back(*particle);
    }
  }
  for (int i = 0; i < std::ssize(model.particles); ++i) {
    labels["all"].push_back(i);
    labels[model.particles[i].name] = {i};
  }
  return labels;
}

std::optional<int> parse_integer(std::string_view word) {
  int value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  return error == std::errc{} && end == word.end() ? std::optional(value) : std::nullopt;
}

/// Words, with each run of the signs <, = and > as a word of its own.
std::vector<std::string> tokenise(std::string_view text) {
  const auto is_sign = [](char c) { return c == '<' || c == '=' || c == '>'; };
  std::vector<std::string> tokens;
  for (const std::string_view word : split_words(text)) {
    for (std::size_t i = 0; i < word.size(); ++i) {
      if (i == 0 || is_sign(word[i]) != is_sign(word[i - 1])) tokens.emplace_back();
      tokens.back() += word[i];
    }
  }
  return tokens;
}

class Parser {
 public:
  Parser(const model::Model& model, std::string_view text)
      : model_(model), labels_(default_labels(model)), definition_{std::string(trim(text))} {}

  Definition parse() {
    refuse_unsupported_syntax();
    const std::vector<std::string> tokens = tokenise(definition_.text);
    int arrows = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const bool compared = i + 1 < tokens.size() && tokens[i + 1].find_first_of("<=>") == 0;
      if (compared && (tokens[i + 1] != ">" || (arrows > 0 && find_order(tokens[i])))) {
        add_limit(tokens[i], tokens[i + 1], i + 2 < tokens.size() ? tokens[i + 2] : "");
        i += 2;
      } else if (tokens[i] == ">") {
        if (++arrows > 1) fail("required s-channels (a second '>') are not supported");
      } else {
        (arrows == 0 ? definition_.initial : definition_.final).push_back(find_label(tokens[i]));
      }
    }
    const std::size_t incoming = definition_.initial.size();
    const std::size_t legs = incoming + definition_.final.size();
    if (arrows == 0) fail("'>' is missing; write it like \"p p > t t~\"");
    if (incoming < 1 || incoming > 2) fail("one or two particles must stand before '>'");
    if (legs < 3 || legs == incoming) fail("too few particles stand after '>'");
    if (legs > max_legs) fail(fmt::format("it has {} particles, and the limit is {}", legs, max_legs));
    return std::move(definition_);
  }

 private:
  [[noreturn]] void fail(std::string_view reason) const {
    throw InputError("process '{}': {}", definition_.text, reason);
  }

  void refuse_unsupported_syntax() const {
    const std::map<char, std::string_view> features{
        {'[', "loop corrections"},     {',', "decay chains"},        {'/', "forbidden particles"},
        {'$', "forbidden s-channels"}, {'{', "polarised particles"}, {'^', "squared orders"},
        {'@', "process numbers"}};
    for (const auto& [sign, feature] : features) {
      if (definition_.text.find(sign) != std::string::npos)
        fail(fmt::format("{} ('{}') are not supported", feature, sign));
    }
  }

  [[nodiscard]] std::vector<int> find_label(const std::string& word) const {
    if (const auto found = labels_.find(lowercase(word)); found != labels_.end()) return found->second;
    if (const auto pdg = parse_integer(word)) {
      if (const auto particle = find_pdg(model_, *pdg)) return {*particle};
    }
    std::vector<std::string> names;
    for (const auto& label : labels_) names.push_back(label.first);
    fail(fmt::format("the model {} has no particle '{}'{}", model_.name, word, suggestion(word, names)));
  }

  [[nodiscard]] std::optional<int> find_order(const std::string& word) const {
    if (lowercase(word) == "weighted") return OrderLimit::weighted;
    for (int i = 0; i < std::ssize(model_.orders); ++i) {
      if (lowercase(model_.orders[i].name) == lowercase(word)) return i;
    }
    return std::nullopt;
  }

  void add_limit(const std::string& name, const std::string& sign, const std::string& number) {
    const auto order = find_order(name);
    if (!order) {
      std::vector<std::string> names;
      for (const model::CouplingOrder& known : model_.orders) names.push_back(known.name);
      fail(fmt::format("the model {} has no coupling order '{}'{}", model_.name, name,
                       suggestion(name, names)));
    }
    const auto value = parse_integer(number);
    if (!value || *value < 0 || *value == INT_MAX)
      fail(fmt::format("'{}{}' needs a whole number, 0 or more", name, sign));
    if (sign == "=" || sign == "<=") {
      definition_.limits.push_back({*order, INT_MIN, *value});
    } else if (sign == "==") {
      definition_.limits.push_back({*order, *value, *value});
    } else if (sign == ">") {
      definition_.limits.push_back({*order, *value + 1, INT_MAX});
    } else {
      fail(fmt::format("'{}' cannot limit an order; use =, <=, == or >", sign));
    }
  }

  const model::Model& model_;
  Labels labels_;
  Definition definition_;
};

}  // namespace

Definition parse_process(const model::Model& model, std::string_view text) {
  return Parser(model, text).parse();
}

}  // namespace ampforge::process
