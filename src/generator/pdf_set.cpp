#include "generator/pdf_set.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/error.hpp"
#include "core/text.hpp"
#include "generator/strong_coupling.hpp"

namespace ampforge::generator {
namespace {

/// Removes the text up to the next "---" from `rest`, and returns it.
std::string_view take_block(std::string_view& rest, const std::string& source) {
  const std::size_t end = rest.find("\n---");
  if (end == std::string_view::npos) {
    throw InputError("{} is cut short or is no LHAPDF6 grid; install the set again", source);
  }
  const std::string_view block = rest.substr(0, end);
  rest.remove_prefix(end + 4);
  return block;
}

std::vector<double> take_line(std::string_view& rest, const std::string& source) {
  rest = trim(rest);
  const std::string_view line = rest.substr(0, rest.find('\n'));
  rest.remove_prefix(line.size());
  std::vector<double> numbers;
  append_numbers(line, source, numbers);
  return numbers;
}

bool are_knots(const std::vector<double>& values) {
  return values.size() >= 2 && values[0] > 0 &&
         std::ranges::adjacent_find(values, std::greater_equal{}) == values.end();
}

/// A subgrid has a line each of x, Q and flavours, and then x f with flavour fastest and x slowest.
void add_subgrid(std::string_view block, const std::string& source, PdfSet& set) {
  const std::vector<double> x = take_line(block, source);
  const std::vector<double> q = take_line(block, source);
  std::vector<int> flavours;
  for (const double code : take_line(block, source)) {
    flavours.push_back(code == 0 ? 21 : static_cast<int>(std::clamp(code, -1e9, 1e9)));
  }
  std::vector<double> values;
  append_numbers(block, source, values);

  if (!are_knots(x) || !are_knots(q)) throw InputError("{}: knots must be positive and rising", source);
  if (values.size() != x.size() * q.size() * flavours.size()) {
    throw InputError("{}: a subgrid has {} values, not {} x {} x {}; install the set again", source,
                     values.size(), x.size(), q.size(), flavours.size());
  }
  if (set.x.empty()) {
    set.x = x;
    set.flavours = flavours;
  } else if (x != set.x || flavours != set.flavours || q[0] * q[0] != set.q2.back()) {
    throw InputError("{}: subgrids must share their x knots and flavours, and meet in Q", source);
  }
  for (std::size_t j = 0; j < q.size(); ++j) {
    set.q2.push_back(q[j] * q[j]);
    std::vector<double>& row = set.xf.emplace_back();
    for (std::size_t i = 0; i < x.size(); ++i) {
      const auto knot = std::span(values).subspan((i * q.size() + j) * flavours.size(), flavours.size());
      row.insert(row.end(), knot.begin(), knot.end());
    }
  }
}

/// The position of the entry's value among `supported`; the first of them is LHAPDF's default.
int choice(const PdfInfo& info, const std::string& key, const std::vector<std::string_view>& supported) {
  const std::string value = info.word(key, supported[0]);
  const auto found = std::ranges::find(supported, value);
  if (found == supported.end()) {
    throw InputError("{}: {} '{}' is not supported; choose another PDF set", info.source(key), key, value);
  }
  return static_cast<int>(found - supported.begin());
}

}  // namespace

double PdfSet::q_min() const { return std::sqrt(q2.front()); }

std::filesystem::path pdf_member_file(const PdfLocation& location) {
  return location.folder / fmt::format("{}_{:04}.dat", location.folder.filename().string(), location.member);
}

PdfSet read_pdf_set(const PdfLocation& location) {
  PdfSet set;
  set.name = location.folder.filename().string();
  set.folder = location.folder;
  set.member = location.member;
  PdfInfo info;
  info.read(read_text(pdf_info_file(location.folder)), pdf_info_file(location.folder).string());

  const std::string source = pdf_member_file(location).string();
  const std::string text = "\n" + read_text(source);
  std::string_view rest = text;
  info.read(take_block(rest, source), source);
  choice(info, "Format", {"lhagrid1"});
  choice(info, "Particle", {"2212"});
  do {
    add_subgrid(take_block(rest, source), source, set);
  } while (!trim(rest).empty());

  const double first_id = info.number("SetIndex", -1);
  if (first_id >= 0 && first_id < 1e9) set.lhaid = static_cast<int>(first_id) + set.member;
  set.cubic = choice(info, "Interpolator", {"logcubic", "log"}) == 0;
  set.extrapolation =
      static_cast<PdfSet::Extrapolation>(choice(info, "Extrapolator", {"continuation", "nearest", "error"}));
  set.force_positive = choice(info, "ForcePositive", {"0", "1", "2"});
  set.alpha_s = alpha_s_knots(info);
  return set;
}

PdfSet load_pdf_set(const Settings& settings) {
  if (!settings.uses_built_in_pdf()) return read_pdf_set(find_pdf(settings));
  PdfSet set = read_pdf_set(find_pdf(Settings{}));
  set.alpha_s = two_loop_knots(0.130);
  return set;
}

}  // namespace ampforge::generator
