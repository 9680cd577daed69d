#include "io/lhe_reader.hpp"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"

namespace ampforge::io {
namespace {

constexpr std::string_view event_end = "</event>";
constexpr std::size_t longest_element = std::size_t{256} << 20U;

/// The numbers that follow a tag.
class TagNumbers {
 public:
  TagNumbers(std::string_view text, std::string_view tag) : rest_(text) {
    // Longer tags start alike, as <initrwgt> and <eventgroup> do.
    do {
      const std::size_t start = rest_.find(tag);
      if (start == std::string_view::npos) throw InputError("{}> is missing", tag);
      rest_.remove_prefix(start + tag.size());
    } while (!rest_.empty() && rest_[0] != '>' && rest_[0] > ' ');
    rest_.remove_prefix(std::min(rest_.find('>') + 1, rest_.size()));
  }

  double real() {
    const char* end = rest_.data() + rest_.size();
    const char* start = std::find_if(rest_.data(), end, [](unsigned char c) { return c > ' '; });
    double value = 0;
    auto [next, fault] = std::from_chars(start != end && *start == '+' ? start + 1 : start, end, value);
    if (fault != std::errc{} || next == end || *next > ' ' || !std::isfinite(value)) {
      next = std::find_if(start, end, [](unsigned char c) { return c <= ' '; });
      const std::optional<double> number = parse_number({start, next});
      if (!number) throw InputError("'{:.40}' is no number", std::string_view(start, next));
      value = *number;
    }
    rest_ = {next, end};
    return value;
  }

  int whole() {
    const double value = real();
    if (value != std::trunc(value) || std::abs(value) > INT32_MAX)
      throw InputError("{} is no whole number", value);
    return static_cast<int>(value);
  }

  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

}  // namespace

LheReader::LheReader(std::filesystem::path path)
    : path_(std::move(path)), file_(gzopen(path_.c_str(), "rbe"), gzclose) {
  if (!file_) throw InputError("cannot read {}: {}", path_.string(), std::generic_category().message(errno));
  gzbuffer(file_.get(), 1U << 18U);
  fill();
  if (buffer_.find("<LesHouchesEvents") == std::string::npos)
    throw InputError("{} is no Les Houches event file; give a .lhe or .lhe.gz", path_.string());
  constexpr std::string_view init_end = "</init>";
  while (buffer_.find(init_end) == std::string::npos) {
    if (!fill()) throw InputError("{} has no <init>: it is cut off, or a banner alone", path_.string());
  }
  head_ = take(buffer_.find(init_end) + init_end.size());
}

bool LheReader::fill() {
  constexpr unsigned step = 1U << 21U;
  const std::size_t known = buffer_.size();
  if (known > longest_element)
    throw InputError("{} has a header or an event of over {} MB, which is the limit", path_.string(),
                     longest_element >> 20U);
  buffer_.resize(known + step);
  const int count = gzread(file_.get(), &buffer_[known], step);
  int status = Z_OK;
  const char* cause = gzerror(file_.get(), &status);
  if (count < 0 || status != Z_OK) throw InputError("cannot read {}; it may be cut off or damaged", cause);
  buffer_.resize(known + count);
  return count > 0;
}

std::string LheReader::take(std::size_t bytes) {
  std::string taken = std::exchange(buffer_, buffer_.substr(bytes));
  taken.resize(bytes);
  return taken;
}

std::string LheReader::next() {
  do {
    if (const std::size_t last = buffer_.rfind(event_end); last != std::string::npos)
      return take(last + event_end.size());
  } while (fill());
  if (buffer_.find("</LesHouchesEvents>") == std::string::npos ||
      buffer_.find("<event>") != std::string::npos)
    throw InputError("{} is cut off: it does not end with a whole event and </LesHouchesEvents>",
                     path_.string());
  return {};
}

std::pair<double, double> lhe_cross_section(std::string_view head) {
  TagNumbers numbers(head, "<init");
  for (int field = 0; field < 9; ++field) numbers.real();
  double value = 0;
  double error = 0;
  for (int left = numbers.whole(); left > 0; --left) {
    value += numbers.real();
    error = std::hypot(error, numbers.real());
    numbers.real();
    numbers.real();
  }
  return {value, error};
}

std::size_t parse_lhe_event(std::string_view text, Event& event) {
  constexpr int most_particles = 1000;
  TagNumbers numbers(text, "<event");
  const int count = numbers.whole();
  if (count < 2 || count > most_particles) throw InputError("it has {} particles", count);
  event.particles.resize(count);
  event.process = numbers.whole();
  for (double* field : {&event.weight, &event.scale, &event.alpha_qed, &event.alpha_s})
    *field = numbers.real();
  for (EventParticle& p : event.particles) {
    for (int* field : {&p.pdg, &p.status, p.mothers.data(), &p.mothers[1], p.colour.data(), &p.colour[1]})
      *field = numbers.whole();
    for (double* field :
         {&p.momentum[1], &p.momentum[2], &p.momentum[3], p.momentum.data(), &p.mass, &p.lifetime})
      *field = numbers.real();
    const double spin = numbers.real();
    p.helicity = std::abs(spin) < 9 && spin == std::trunc(spin) ? static_cast<int>(spin) : 9;
  }
  const std::size_t end = numbers.rest().find(event_end);
  if (end == std::string_view::npos || numbers.rest().substr(0, end).find("<event") != std::string_view::npos)
    throw InputError("{} is missing", event_end);
  return text.size() - numbers.rest().size() + end + event_end.size();
}

}  // namespace ampforge::io
