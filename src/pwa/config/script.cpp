#include "pwa/config/script.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"

namespace ampforge::pwa {
namespace {

constexpr std::size_t most_words = 10'000'000;
constexpr std::size_t most_includes = 100'000;
constexpr std::size_t deepest_nesting = 64;

class Expander {
 public:
  explicit Expander(Warnings& warnings) : warnings_(warnings) {}

  std::vector<Line> run(std::string_view text, const std::string& name, std::size_t first_line) {
    read(text, name, first_line);
    for (const Line& line : lines_) {
      if (line.keyword == "define") apply_define(line);
    }
    for (const Line& line : lines_) {
      if (line.keyword != "loop") continue;
      line.expect_count(3, SIZE_MAX, "WORD VALUE1 VALUE2 ...");
      loops_[line.arguments[0]] = &line;
    }
    for (const Line& line : lines_) {
      if (line.keyword != "loop") unroll(line, 0);
    }
    return std::move(expanded_);
  }

 private:
  void count_words(const Line& line, std::size_t words) {
    words_ += words;
    if (words_ > most_words)
      line.fail(fmt::format("the configuration expands to more than {} words", most_words));
  }

  void read(std::string_view text, const std::string& name, std::size_t number) {
    for (const std::string_view raw : split_lines(text)) {
      std::string spaced(raw);
      for (std::size_t at = 0; (at = spaced.find("::", at)) != std::string::npos;)
        spaced.replace(at, 2, "  ");
      const std::vector<std::string_view> words = split_words(spaced);
      const std::size_t line_number = number++;
      if (words.empty() || words[0].starts_with('#')) continue;
      const auto comment = std::ranges::find(words, "#");
      Line line{fmt::format("{}:{}", name, line_number), std::string(words[0]), {words.begin() + 1, comment}};
      if (comment != words.end()) {
        warnings_.add(line.place,
                      "the words after '#' are taken as a comment; AmpTools reads them as arguments");
      }
      count_words(line, words.size());
      if (line.keyword == "include") {
        include(line);
      } else {
        lines_.push_back(std::move(line));
      }
    }
  }

  void include(const Line& line) {
    line.expect_count(1, 1, "FILE");
    const std::string& name = line.arguments[0];
    if (!std::filesystem::exists(name)) {
      line.fail(fmt::format("there is no file {}; the path counts from the working directory", name));
    }
    if (std::ranges::find(open_files_, name) != open_files_.end()) line.fail(name + " includes itself");
    if (open_files_.size() >= deepest_nesting || ++includes_ > most_includes) {
      line.fail(
          fmt::format("more than {} files, or {} levels, are included", most_includes, deepest_nesting));
    }
    open_files_.push_back(name);
    read(read_text(name), name, 1);
    open_files_.pop_back();
  }

  void apply_define(const Line& define) {
    const std::string& word = define.word(0);
    const auto first = define.arguments.begin() + 1;
    for (Line& line : lines_) {
      if (std::ranges::find(line.arguments, word) == line.arguments.end()) continue;
      if (line.keyword == "define" && line.arguments[0] == word) continue;
      std::vector<std::string> replaced;
      for (std::string& argument : line.arguments) {
        if (argument == word) {
          count_words(line, define.arguments.size());
          replaced.insert(replaced.end(), first, define.arguments.end());
        } else {
          replaced.push_back(std::move(argument));
        }
      }
      line.arguments = std::move(replaced);
    }
  }

  void unroll(const Line& line, std::size_t depth) {
    const Line* leader = nullptr;
    for (const std::string& argument : line.arguments) {
      const auto loop = loops_.find(argument);
      if (loop == loops_.end()) continue;
      if (leader == nullptr) leader = loop->second;
      if (loop->second->arguments.size() != leader->arguments.size()) {
        line.fail(fmt::format("the loops {} and {} advance together, so they must have equally many values",
                              leader->arguments[0], argument));
      }
    }
    if (leader == nullptr || line.arguments.size() < 2 || line.keyword == "define") {
      expanded_.push_back(line);
      return;
    }
    if (depth >= deepest_nesting) leader->fail(leader->arguments[0] + " is among its own values");
    for (std::size_t value = 1; value < leader->arguments.size(); ++value) {
      Line copy = line;
      for (std::string& argument : copy.arguments) {
        if (const auto loop = loops_.find(argument); loop != loops_.end())
          argument = loop->second->arguments[value];
      }
      count_words(line, line.arguments.size());
      unroll(copy, depth + 1);
    }
  }

  Warnings& warnings_;
  std::vector<Line> lines_;
  std::vector<Line> expanded_;
  std::vector<std::string> open_files_;
  std::map<std::string, const Line*> loops_;
  std::size_t words_ = 0;
  std::size_t includes_ = 0;
};

}  // namespace

void Warnings::add(const std::string& place, const std::string& remark) {
  if (std::ranges::find(remarks_, remark) != remarks_.end()) return;
  remarks_.push_back(remark);
  messages_.push_back(place + ": " + remark);
}

void Line::fail(const std::string& cause) const { throw InputError("{}: {}: {}", place, keyword, cause); }

void Line::expect_count(std::size_t least, std::size_t most, std::string_view usage) const {
  if (arguments.size() >= least && arguments.size() <= most) return;
  fail(fmt::format("found {} argument{}; write {} {}", arguments.size(), arguments.size() == 1 ? "" : "s",
                   keyword, usage));
}

const std::string& Line::word(std::size_t index) const {
  if (index >= arguments.size()) fail(fmt::format("argument {} is missing", index + 1));
  return arguments[index];
}

double Line::number(std::size_t index, Warnings& warnings) const {
  std::string_view digits = word(index);
  if (digits.starts_with('['))
    fail(fmt::format("argument {} takes a number, not the parameter {}", index + 1, digits));
  if (digits.starts_with('+')) digits.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc{} || !std::isfinite(value)) {
    fail(fmt::format("argument {} must be a number, not '{}'", index + 1, word(index)));
  }
  if (end == digits.end()) return value;
  const std::string_view rest(end, digits.end());
  if (rest.find_first_of("0123456789") != std::string_view::npos) {
    fail(fmt::format("'{}' is ambiguous, since AmpTools reads it as {}; write a number like 1.5 or 1.5e3",
                     word(index), value));
  }
  warnings.add(place, fmt::format("'{}' is read as {}", word(index), value));
  return value;
}

int Line::integer(std::size_t index, Warnings& warnings, int least, int most) const {
  const double written = number(index, warnings);
  const long value = std::strtol(word(index).c_str(), nullptr, 10);
  if (static_cast<double>(value) != written) {
    warnings.add(place, fmt::format("'{}' is read as the integer {}", word(index), value));
  }
  if (value < least || value > most) {
    fail(fmt::format("argument {} is {}; it must lie from {} to {}", index + 1, word(index), least, most));
  }
  return static_cast<int>(value);
}

Line Line::from(std::size_t index) const {
  return {place, word(index), {arguments.begin() + static_cast<std::ptrdiff_t>(index) + 1, arguments.end()}};
}

std::string Line::text() const {
  std::string result = keyword;
  for (const std::string& argument : arguments) result += " " + argument;
  return result;
}

std::vector<Line> expand_script(std::string_view text, const std::string& name, Warnings& warnings,
                                std::size_t first_line) {
  return Expander(warnings).run(text, name, first_line);
}

}  // namespace ampforge::pwa
