#include "process/definition.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "process/orders.hpp"
#include "process/polarisation.hpp"
#include "process/selection.hpp"
#include "process/tokens.hpp"

// NOLINTBEGIN(misc-no-recursion): decays nest, to at most `deepest_decay` levels.
namespace ampforge::process {
namespace {

using Words = std::vector<std::string>;

constexpr int deepest_decay = max_legs;
constexpr std::size_t most_words = 2000;
constexpr std::size_t most_legs_without_decay = 12;

bool is_comparison(const std::string& word) { return word.find_first_of("<=>!") == 0; }

/// Reads the words of one production or decay, which hold no comma or parenthesis.
class StageParser {
 public:
  StageParser(const model::Model& model, const Labels& labels, const ParseOptions& options)
      : model_(model), labels_(labels), options_(options) {}

  Definition parse(Words words) {
    definition_.number = options_.number;
    definition_.no_six_quarks = options_.no_six_quarks;
    take_number(words);
    take_orders(words);
    take_exclusions(words);

    std::vector<Words> sides(1);
    for (const std::string& word : words)
      word == ">" ? void(sides.emplace_back()) : sides.back().push_back(word);
    if (sides.size() == 1) throw InputError("'>' is missing; write it like \"p p > t t~\"");
    if (sides.size() > 3) throw InputError("it has too many '>'; a comma stands before each decay");
    if (sides.size() == 3) {
      for (const std::vector<int>& codes : labels_.resolve(model_, sides[1]))
        definition_.selection.required.push_back(particles_of(codes));
      std::set<int> named;
      for (const std::vector<int>& particles : definition_.selection.required)
        named.insert(particles.begin(), particles.end());
      if (named.size() > most_required_particles)
        throw InputError("its required s-channels name more than {} particles", most_required_particles);
    }
    for (const std::string& word : sides.front()) add_legs(word, definition_.initial);
    for (const std::string& word : sides.back()) add_legs(word, definition_.final);

    const std::size_t incoming = definition_.initial.size();
    const std::size_t legs = incoming + definition_.final.size();
    if (incoming < 1 || incoming > 2) throw InputError("one or two particles must stand before '>'");
    if (legs < 3 || legs == incoming) throw InputError("too few particles stand after '>'");
    if (legs > most_legs_without_decay)
      throw InputError("it has {} particles, and the limit is {}", legs, most_legs_without_decay);
    check_polarisations();
    return std::move(definition_);
  }

 private:
  void take_number(Words& words) {
    const auto at = std::find(words.begin(), words.end(), "@");
    if (at == words.end()) return;
    definition_.number = at + 1 == words.end() ? -1 : parse_integer(at[1]).value_or(-1);
    if (definition_.number < 0) throw InputError("'@' needs a whole number, 0 or more");
    words.erase(at, at + 2);
  }

  void take_orders(Words& words) {
    OrderConditions conditions(model_);
    Words rest;
    bool after_arrow = false;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::string sign = i + 1 < words.size() && is_comparison(words[i + 1]) ? words[i + 1] : "";
      const std::string value = i + 2 < words.size() ? words[i + 2] : "";
      const bool is_order = conditions.knows(words[i]) && parse_integer(value);
      if (!sign.empty() && (sign != ">" || (after_arrow && is_order))) {
        if (sign == "!") throw InputError("tagged particles (!a!) belong to loop corrections; drop the '!'");
        conditions.add(words[i], sign, value);
        i += 2;
        continue;
      }
      after_arrow = after_arrow || words[i] == ">";
      rest.push_back(words[i]);
    }
    conditions.apply(definition_.selection, options_.unset_orders);
    definition_.names_orders = !conditions.empty();
    words = std::move(rest);
  }

  void take_exclusions(Words& words) {
    const auto is_mark = [](const std::string& word) { return word == "/" || word == "$" || word == "$$"; };
    const auto first = std::ranges::find_if(words, is_mark);
    if (std::find(first, words.end(), ">") != words.end())
      throw InputError("'{}' and its particles belong after the final particles", *first);
    Selection& selection = definition_.selection;
    for (auto mark = first; mark != words.end();) {
      std::string sign = *mark++;
      if (sign == "$" && mark != words.end() && *mark == "$") sign += *mark++;
      const auto end = std::find_if(mark, words.end(), is_mark);
      for (const int particle : particles_of(single_list({mark, end}))) {
        if (sign == "/") {
          selection.forbidden.insert(selection.forbidden.end(), {particle, model_.particles[particle].anti});
        } else {
          (sign == "$" ? selection.vetoed : selection.forbidden_s).push_back(particle);
        }
      }
      mark = end;
    }
    words.erase(first, words.end());
  }

  [[nodiscard]] std::vector<int> single_list(std::span<const std::string> words) const {
    Alternatives alternatives = labels_.resolve(model_, words);
    if (alternatives.size() > 1)
      throw InputError("'|', and labels that hold it, are only for required s-channels");
    return std::move(alternatives[0]);
  }

  [[nodiscard]] std::vector<int> particles_of(std::vector<int> codes) const {
    for (int& code : codes) code = particle_with_code(model_, code).value_or(0);
    return codes;
  }

  void add_legs(const std::string& word, std::vector<std::vector<int>>& side) {
    const std::size_t brace = word.find('{');
    std::string name = word.substr(0, brace);
    if (name.empty()) throw InputError("'{}' must follow its particle without a space", word);
    if (name == "|") throw InputError("'|' is only for required s-channels, as in \"> z | a >\"");
    int count = 1;
    if (name[0] >= '1' && name[0] <= '9' && !parse_integer(name) && !model_.find_particle(name) &&
        !labels_.entries().contains(name)) {
      count = name[0] - '0';
      name.erase(0, 1);
    }
    const std::vector<int> particles = particles_of(single_list({&name, 1}));

    Polarisation helicities;
    if (brace != std::string::npos) {
      if (word.back() != '}') throw InputError("'{}' lacks its '}}'", word);
      const int spin = model_.particles[particles[0]].spin;
      if (!std::ranges::all_of(particles, [&](int i) { return model_.particles[i].spin == spin; }))
        throw InputError("'{}' has particles of several spins, so it cannot be polarised", name);
      helicities =
          parse_polarisation(std::string_view(word).substr(brace + 1, word.size() - brace - 2), spin);
    }
    side.insert(side.end(), count, particles);
    definition_.polarisations.insert(definition_.polarisations.end(), count, helicities);
  }

  /// Two legs that can be the same particle need equal or disjoint helicities, or states would count twice.
  void check_polarisations() const {
    const std::span helicities = std::span(definition_.polarisations).subspan(definition_.initial.size());
    const auto shared = [](const std::vector<int>& a, const std::vector<int>& b) {
      return std::ranges::find_first_of(a, b);
    };
    for (std::size_t i = 0; i < helicities.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const auto particle = shared(definition_.final[i], definition_.final[j]);
        if (particle == definition_.final[i].end() || helicities[i] == helicities[j]) continue;
        if (helicities[i].empty() || helicities[j].empty() ||
            shared(helicities[i], helicities[j]) != helicities[i].end()) {
          throw InputError(
              "the polarisations of two {} overlap, which is ambiguous; make them equal or disjoint, and add "
              "a "
              "process for each case",
              model_.particles[*particle].name);
        }
      }
    }
  }

  const model::Model& model_;
  const Labels& labels_;
  const ParseOptions& options_;
  Definition definition_;
};

/// chain: stage {"," (stage | "(" chain ")")} ["@" number {order}]
class ChainParser {
 public:
  ChainParser(const model::Model& model, std::string_view text, const Labels& labels,
              const ParseOptions& options)
      : model_(model), labels_(labels), options_(options), words_(tokenise(text)) {}

  Definition parse() {
    if (words_.size() > most_words) throw InputError("it has more than {} words", most_words);
    const Words suffix = take_suffix();
    Definition definition = chain(0);
    if (next_ < words_.size())
      throw InputError("'{}' is out of place; check the commas and parentheses", words_[next_]);
    if (!suffix.empty()) read_suffix(suffix, definition);
    if (!definition.decays.empty()) check_chain(definition, definition.warnings);
    return definition;
  }

 private:
  /// The process number and overall orders that end a decay chain.
  Words take_suffix() {
    const auto comma = std::find(words_.rbegin(), words_.rend(), ",");
    const auto at = std::find(words_.rbegin(), comma, "@");
    if (comma == words_.rend() || at == comma || std::find(words_.rbegin(), at, ")") != at) return {};
    Words suffix(at.base() - 1, words_.end());
    words_.resize(words_.size() - suffix.size());
    return suffix;
  }

  void read_suffix(const Words& suffix, Definition& definition) const {
    definition.number = suffix.size() < 2 ? -1 : parse_integer(suffix[1]).value_or(-1);
    if (definition.number < 0) throw InputError("'@' needs a whole number, 0 or more");
    OrderConditions conditions(model_);
    for (std::size_t i = 2; i < suffix.size(); i += 3) {
      if (i + 2 >= suffix.size() || (suffix[i + 1] != "=" && suffix[i + 1] != "<="))
        throw InputError("only limits such as QED<=4 can follow '@{}' in a decay chain", definition.number);
      conditions.add(suffix[i], suffix[i + 1], suffix[i + 2]);
    }
    Selection overall;
    conditions.apply(overall, ParseOptions{}.unset_orders);
    if (!overall.squared.empty() || !overall.relative.empty()) refuse_squared_orders();
    definition.overall = overall.limits;
  }

  bool take(std::string_view word) {
    const bool found = next_ < words_.size() && words_[next_] == word;
    next_ += found ? 1 : 0;
    return found;
  }

  Definition stage() {
    Words own;
    for (; next_ < words_.size() && words_[next_].find_first_of(",()") != 0; ++next_)
      own.push_back(words_[next_]);
    if (own.empty() && take("("))
      throw InputError("'(' belongs after a comma, around a decay and its own decays");
    std::string text;
    for (const std::string& word : own) text += (text.empty() ? "" : " ") + word;
    Definition definition = StageParser(model_, labels_, options_).parse(std::move(own));
    definition.text = std::move(text);
    return definition;
  }

  /// Parentheses around a single decay mean nothing, so its orders and selections may follow them.
  void drop_plain_parentheses() {
    const auto open = words_.begin() + static_cast<std::ptrdiff_t>(next_);
    if (*open != "(") return;
    const auto close = std::find_if(open + 1, words_.end(),
                                    [](const std::string& word) { return word.find_first_of(",()") == 0; });
    if (close == words_.end() || *close != ")") return;
    words_.erase(close);
    ++next_;
  }

  Definition chain(int depth) {
    if (depth > deepest_decay) throw InputError("its decays nest more than {} deep", deepest_decay);
    Definition definition = stage();
    while (take(",") && next_ < words_.size()) {
      drop_plain_parentheses();
      const bool nested = take("(");
      const Definition& decay = definition.decays.emplace_back(nested ? chain(depth + 1) : stage());
      if (!decay.polarisations[0].empty())
        throw InputError("in '{}', put the polarisation where the particle is produced, not where it decays",
                         decay.text);
      if (nested && !take(")")) throw InputError("a ')' is missing after '{}'", decay.text);
      if (decay.initial.size() != 1)
        throw InputError("the decay '{}' must start from one particle", decay.text);
    }
    return definition;
  }

  [[noreturn]] static void refuse_squared_orders() {
    throw InputError(
        "a decay chain cannot have squared orders, nor '==' and '>', which imply them; limit orders with "
        "'<='");
  }

  void check_chain(const Definition& definition, std::vector<std::string>& warnings) const {
    if (definition.has_squared_orders()) refuse_squared_orders();
    std::set<int> produced;
    for (const std::vector<int>& label : definition.final) produced.insert(label.begin(), label.end());
    for (const Definition& decay : definition.decays) {
      if (std::ranges::none_of(decay.initial[0], [&](int particle) { return produced.contains(particle); })) {
        warnings.push_back(
            fmt::format("the decay '{}' is dropped, since '{}' makes no such particle; the decay of a decay "
                        "product needs "
                        "parentheses, as in \"p p > t t~, (t > b w+, w+ > l+ vl)\"",
                        decay.text, definition.text));
      }
      check_chain(decay, warnings);
    }
  }

  const model::Model& model_;
  const Labels& labels_;
  const ParseOptions& options_;
  Words words_;
  std::size_t next_ = 0;
};

/// The rest of a statement that starts with `keyword`, in any letter case.
std::optional<std::string_view> after_keyword(std::string_view statement, std::string_view keyword) {
  const std::vector<std::string_view> words = split_words(statement);
  if (words.empty() || lowercase(words[0]) != keyword) return std::nullopt;
  return trim(trim(statement).substr(keyword.size()));
}

}  // namespace

Definition parse_process(const model::Model& model, std::string_view text, const Labels& labels,
                         const ParseOptions& options) try {
  if (text.find_first_of("[]") != std::string_view::npos) {
    throw InputError(
        "loop corrections ('[...]') are not supported: ampforge works at tree level. Drop the brackets for "
        "the "
        "leading order; for a loop-induced process use an effective model such as heft");
  }
  Definition definition = ChainParser(model, text, labels, options).parse();
  definition.text = trim(text);
  return definition;
} catch (const InputError& error) {
  constexpr std::size_t longest_quote = 300;
  throw InputError("process '{}': {}", trim(text).substr(0, longest_quote), error.what());
}

std::vector<Definition> parse_processes(const model::Model& model, std::string_view text) {
  Labels labels(model);
  std::vector<Definition> definitions;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find(';', start), text.size());
    std::string_view statement = trim(text.substr(start, end - start));
    start = end + 1;
    if (const auto rest = after_keyword(statement, "define")) {
      labels.define(model, *rest);
    } else if (!statement.empty()) {
      if (const auto added = after_keyword(statement, "add"))
        statement = after_keyword(*added, "process").value_or(statement);
      if (definitions.empty()) statement = after_keyword(statement, "generate").value_or(statement);
      definitions.push_back(
          parse_process(model, statement, labels, {static_cast<int>(definitions.size()) + 1}));
    }
  }
  if (definitions.empty()) throw InputError("no process is given; write one like \"p p > t t~\"");
  return definitions;
}

Definition parse_process(const model::Model& model, std::string_view text) {
  std::vector<Definition> definitions = parse_processes(model, text);
  if (definitions.size() > 1)
    throw InputError("'{}' holds several processes, and this command takes one", text);
  return std::move(definitions[0]);
}

}  // namespace ampforge::process
// NOLINTEND(misc-no-recursion)
