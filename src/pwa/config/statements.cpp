#include <algorithm>
#include <complex>
#include <numeric>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "pwa/config/configuration.hpp"
#include "pwa/config/orderings.hpp"

namespace ampforge::pwa {
namespace {

constexpr std::size_t any = SIZE_MAX;

class Interpreter {
 public:
  explicit Interpreter(Configuration& result) : result_(result), warnings_(result.warnings) {}

  void run() {
    // By phase, so that the order of lines matters little.
    static const std::vector<Statement> statements{
        {"fit", 0, 1, 1, "NAME", &Interpreter::fit},
        {"keyword", 0, 3, 3, "WORD MIN MAX", &Interpreter::keyword},
        {"define", 0, 1, any, "WORD [VALUE ...]"},
        {"reaction", 1, 3, any, "NAME PARTICLE PARTICLE ...", &Interpreter::reaction},
        {"parameter", 1, 2, 5, "NAME VALUE [floating | fixed | bounded LOW HIGH | gaussian MEAN SIGMA]",
         &Interpreter::parameter},
        {"data", 2, 2, any, "REACTION READER ...", &Interpreter::sample},
        {"bkgnd", 2, 2, any, "REACTION READER ...", &Interpreter::sample},
        {"genmc", 2, 2, any, "REACTION READER ...", &Interpreter::sample},
        {"accmc", 2, 2, any, "REACTION READER ...", &Interpreter::sample},
        {"normintfile", 2, 2, 3, "REACTION FILE [input]", &Interpreter::integral_file},
        {"sum", 2, 2, any, "REACTION SUM ...", &Interpreter::sum},
        {"gpudevice", 2, 2, 2, "REACTION NUMBER", &Interpreter::unused},
        {"amplitude", 3, 4, any, "REACTION::SUM::NAME CLASS ...", &Interpreter::amplitude},
        {"neg2LnLikContrib", 3, 1, any, "CLASS ...", &Interpreter::penalty},
        {"pdf", 3, 0, any, "", &Interpreter::unused},
        {"pdfinitialize", 3, 0, any, "", &Interpreter::unused},
        {"pdfscale", 3, 0, any, "", &Interpreter::unused},
        {"pdfconstrain", 3, 0, any, "", &Interpreter::unused},
        {"constrain", 4, 6, any, "AMPLITUDE AMPLITUDE ..., each as REACTION::SUM::NAME",
         &Interpreter::constrain},
        {"permute", 4, 5, any, "REACTION::SUM::NAME INDEX INDEX ...", &Interpreter::permute},
        {"scale", 4, 4, 4, "REACTION::SUM::NAME VALUE", &Interpreter::scale},
        {"initialize", 5, 6, 8, "REACTION::SUM::NAME cartesian|polar NUMBER NUMBER [real] [fixed]",
         &Interpreter::initialize}};
    for (int phase = 0; phase <= 5; ++phase) {
      for (const Line& line : result_.lines) {
        const auto statement = std::ranges::find(statements, line.keyword, &Statement::keyword);
        if (statement == statements.end()) {
          if (phase == 1) check_user_keyword(line, statements);
        } else if (statement->phase == phase) {
          line.expect_count(statement->least, statement->most, statement->usage);
          if (statement->apply != nullptr) (this->*statement->apply)(line);
        }
      }
    }
    if (result_.reactions.empty()) throw InputError("{} has no reaction line", result_.file);
    finish_amplitudes();
    finish_parameters();
  }

 private:
  struct Statement {
    std::string keyword;
    int phase;
    std::size_t least, most;
    std::string_view usage;
    void (Interpreter::*apply)(const Line&) = nullptr;
  };

  /// What the statements say of one amplitude. The root of a constrained group speaks for the group's V.
  struct Entry {
    std::size_t reaction, amplitude, parent;
    std::complex<double> value;
    bool real = false;
    bool fixed = false;
    std::string scale;
  };

  void check_user_keyword(const Line& line, const std::vector<Statement>& statements) {
    if (const auto user = user_keywords_.find(line.keyword); user != user_keywords_.end()) {
      const auto [least, most] = user->second;
      return line.expect_count(least, most,
                               fmt::format("with {} to {}, as its keyword line says", least, most));
    }
    if (line.keyword == "datafile" || line.keyword == "genmcfile" || line.keyword == "accmcfile") {
      line.fail(fmt::format("this keyword is obsolete; write {} REACTION ROOTDataReader FILE",
                            line.keyword.substr(0, line.keyword.size() - 4)));
    }
    std::vector<std::string> known{"include", "loop"};
    for (const Statement& statement : statements) known.push_back(statement.keyword);
    for (const auto& user : user_keywords_) known.push_back(user.first);
    line.fail("unknown keyword" + suggestion(line.keyword, known));
  }

  Reaction& reaction_of(const Line& line) {
    std::vector<std::string> names;
    for (Reaction& reaction : result_.reactions) {
      if (reaction.name == line.arguments[0]) return reaction;
      names.push_back(reaction.name);
    }
    line.fail(
        fmt::format("there is no reaction '{}'{}", line.arguments[0], suggestion(line.arguments[0], names)));
  }

  static std::string amplitude_name(const Line& line, std::size_t first) {
    return fmt::format("{}::{}::{}", line.word(first), line.word(first + 1), line.word(first + 2));
  }

  std::size_t entry_of(const Line& line, std::size_t first = 0) {
    const std::string name = amplitude_name(line, first);
    if (const auto found = entries_by_name_.find(name); found != entries_by_name_.end()) return found->second;
    std::vector<std::string> names;
    for (const auto& known : entries_by_name_) names.push_back(known.first);
    line.fail(fmt::format("there is no amplitude {}{}", name, suggestion(name, names)));
  }

  Amplitude& amplitude_of(const Entry& entry) {
    return result_.reactions[entry.reaction].amplitudes[entry.amplitude];
  }

  std::size_t group_of(std::size_t entry) {
    while (entries_[entry].parent != entry)
      entry = entries_[entry].parent = entries_[entries_[entry].parent].parent;
    return entry;
  }

  /// Whether `word` names a parameter, which must then be declared.
  bool check_parameter(const Line& line, const std::string& word) {
    if (!word.starts_with('[')) return false;
    std::vector<std::string> names;
    for (const auto& known : declared_) names.push_back(known.first);
    if (!declared_.contains(word))
      line.fail(fmt::format("no parameter line declares {}{}", word, suggestion(word, names)));
    return true;
  }

  void fit(const Line& line) { result_.fit_name = line.arguments[0]; }

  void keyword(const Line& line) {
    user_keywords_[line.arguments[0]] = {line.integer(1, warnings_, 0), line.integer(2, warnings_, 0)};
  }

  void unused(const Line& line) { warnings_.add(line.place, line.keyword + " lines have no effect"); }

  void reaction(const Line& line) {
    const Reaction made{line.place, line.arguments[0], line.from(0).arguments};
    const auto known = std::ranges::find(result_.reactions, made.name, &Reaction::name);
    (known == result_.reactions.end() ? result_.reactions.emplace_back() : *known) = made;
  }

  void parameter(const Line& line) {
    Variable variable{line.arguments[0], line.number(1, warnings_)};
    const std::string kind = line.arguments.size() > 2 ? line.arguments[2] : "floating";
    if (kind == "bounded") {
      variable.low = line.number(3, warnings_);
      variable.high = line.number(4, warnings_);
      if (variable.value < variable.low || variable.value > variable.high)
        line.fail("the value lies outside its bounds");
    } else if (kind == "gaussian") {
      variable.prior = {line.number(3, warnings_), line.number(4, warnings_)};
      if (variable.prior->sigma == 0) line.fail("the width of the Gaussian is zero; write fixed");
    } else if (kind == "fixed" || kind == "floating") {
      line.expect_count(2, 3, "NAME VALUE " + kind);
    } else {
      line.fail(fmt::format("'{}' is none of floating, fixed, bounded and gaussian", kind));
    }
    variable.fixed = kind == "fixed" || variable.low == variable.high;
    declared_["[" + variable.name + "]"] = variable;
  }

  void sample(const Line& line) { reaction_of(line).samples[line.keyword] = line.from(1); }

  void integral_file(const Line& line) {
    Reaction& reaction = reaction_of(line);
    reaction.integral_file = line.arguments[1];
    reaction.reads_integrals = line.arguments.size() == 3;
    if (reaction.reads_integrals && line.arguments[2] != "input")
      line.fail("the last word can only be input");
  }

  void sum(const Line& line) {
    std::vector<std::string>& sums = reaction_of(line).sums;
    for (const std::string& name : line.from(0).arguments) {
      if (std::ranges::find(sums, name) == sums.end()) sums.push_back(name);
    }
  }

  void amplitude(const Line& line) {
    Reaction& reaction = reaction_of(line);
    const auto sum = std::ranges::find(reaction.sums, line.arguments[1]);
    if (sum == reaction.sums.end()) {
      line.fail(fmt::format("{} has no sum '{}'{}", reaction.name, line.arguments[1],
                            suggestion(line.arguments[1], reaction.sums)));
    }
    const auto [known, is_new] = entries_by_name_.try_emplace(amplitude_name(line, 0), entries_.size());
    if (is_new) {
      entries_.push_back({static_cast<std::size_t>(&reaction - result_.reactions.data()),
                          reaction.amplitudes.size(), entries_.size()});
      reaction.amplitudes.push_back(
          {known->first, line.arguments[2], static_cast<std::size_t>(sum - reaction.sums.begin())});
    }
    amplitude_of(entries_[known->second]).factors.push_back(line.from(3));
  }

  void penalty(const Line& line) { result_.penalties.push_back(line.from(0)); }

  void constrain(const Line& line) {
    for (std::size_t first = 3; first < line.arguments.size(); first += 3) {
      const std::size_t one = group_of(entry_of(line));
      const std::size_t other = group_of(entry_of(line, first));
      entries_[std::max(one, other)].parent = std::min(one, other);
    }
  }

  void permute(const Line& line) {
    const Entry& entry = entries_[entry_of(line)];
    Ordering identity(result_.reactions[entry.reaction].particles.size());
    std::iota(identity.begin(), identity.end(), 0);
    Ordering ordering;
    for (std::size_t i = 3; i < line.arguments.size(); ++i) ordering.push_back(line.integer(i, warnings_));
    if (!std::ranges::is_permutation(ordering, identity)) {
      line.fail(fmt::format("give each index from 0 to {} once", identity.size() - 1));
    }
    amplitude_of(entry).orderings.push_back(ordering);
  }

  void scale(const Line& line) {
    Entry& entry = entries_[entry_of(line)];
    const bool is_parameter = check_parameter(line, line.arguments[3]);
    entry.scale = is_parameter ? line.arguments[3] : "";
    if (!is_parameter) amplitude_of(entry).scale = line.number(3, warnings_);
  }

  void initialize(const Line& line) {
    Entry& group = entries_[group_of(entry_of(line))];
    const std::string& form = line.arguments[3];
    if (form != "cartesian" && form != "polar")
      line.fail(fmt::format("'{}' is neither cartesian nor polar", form));
    const double first = line.number(4, warnings_);
    const double second = line.number(5, warnings_);
    group.value = form == "polar" ? first * std::polar(1.0, second) : std::complex(first, second);
    for (std::size_t i = 6; i < line.arguments.size(); ++i) {
      const std::string& flag = line.arguments[i];
      if (flag == "real") {
        if (i == 6 && second != 0) line.fail("a real coefficient needs 0 as its second number");
        group.real = true;
      } else if (flag == "fixed") {
        group.fixed = true;
      } else if (flag != "floating") {
        line.fail(fmt::format("'{}' is none of real, fixed and floating", flag));
      } else if (i == 7) {
        group.real = group.fixed = false;
      }
    }
  }

  void symmetrise(const Reaction& reaction, Amplitude& amplitude) {
    const std::set<Ordering> listed(amplitude.orderings.begin(), amplitude.orderings.end());
    std::set<Ordering> all = listed;
    for (const Ordering& ordering : symmetric_orderings(reaction)) {
      all.insert(ordering);
      if (listed.contains(ordering) || amptools_makes(ordering, reaction)) continue;
      warnings_.add(reaction.place,
                    "all orderings of three or more identical particles are summed; AmpTools differs "
                    "unless permute lines add those that it leaves out");
    }
    amplitude.orderings.assign(all.begin(), all.end());
  }

  void finish_amplitudes() {
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      const Entry& group = entries_[group_of(i)];
      Amplitude& amplitude = amplitude_of(entries_[i]);
      const bool leads = &group == &entries_[i];
      amplitude.coefficient = leads ? result_.variables.size() : amplitude_of(group).coefficient;
      amplitude.is_real = group.real;
      symmetrise(result_.reactions[entries_[i].reaction], amplitude);
      if (!leads) continue;
      result_.variables.push_back({amplitude.name + "_re", group.value.real(), group.fixed});
      result_.variables.push_back(
          {amplitude.name + "_im", group.real ? 0 : group.value.imag(), group.fixed || group.real});
    }
  }

  std::size_t use_parameter(const std::string& word) {
    const Variable& variable = declared_.at(word);
    const auto [known, is_new] = result_.parameters.try_emplace(variable.name, result_.variables.size());
    if (is_new) result_.variables.push_back(variable);
    return known->second;
  }

  void use_parameters(const Line& line) {
    for (const std::string& argument : line.arguments) {
      const std::string value = argument.substr(argument.find('=') + 1);
      if (check_parameter(line, value)) use_parameter(value);
    }
  }

  void finish_parameters() {
    for (const Entry& entry : entries_) {
      Amplitude& amplitude = amplitude_of(entry);
      for (const Line& factor : amplitude.factors) use_parameters(factor);
      if (!entry.scale.empty()) amplitude.scale_variable = use_parameter(entry.scale);
    }
    for (const Line& line : result_.penalties) use_parameters(line);
  }

  Configuration& result_;
  Warnings& warnings_;
  std::map<std::string, std::pair<std::size_t, std::size_t>> user_keywords_;
  std::map<std::string, Variable> declared_;  ///< By the name in brackets.
  std::vector<Entry> entries_;
  std::map<std::string, std::size_t> entries_by_name_;
};

}  // namespace

Configuration parse_configuration(std::string_view text, const std::string& file, std::size_t first_line) {
  Configuration result{file};
  result.lines = expand_script(text, file, result.warnings, first_line);
  Interpreter(result).run();
  return result;
}

}  // namespace ampforge::pwa
