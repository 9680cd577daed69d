#include "pwa/samples/events.hpp"

#include "core/error.hpp"
#include "core/text.hpp"

namespace ampforge::pwa {

kinematics::FourVector Events::momentum(std::size_t event, std::size_t particle) const {
  const auto part = [&](std::size_t i) { return columns[4 * particle + i][event]; };
  return {part(0), part(1), part(2), part(3)};
}

std::vector<kinematics::FourVector> Events::momenta(std::size_t event) const {
  std::vector<kinematics::FourVector> result;
  for (std::size_t particle = 0; particle < particles(); ++particle)
    result.push_back(momentum(event, particle));
  return result;
}

void Events::resize(std::size_t count) {
  for (std::vector<double>& column : columns) column.resize(count, 1);
}

void Events::append(const Events& more) {
  source = more.source;
  columns.resize(more.columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    columns[i].insert(columns[i].end(), more.columns[i].begin(), more.columns[i].end());
  }
}

Events Events::pick(std::span<const std::size_t> positions) const {
  Events result(particles(), positions.size());
  result.source = source;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    for (std::size_t k = 0; k < positions.size(); ++k) result.columns[i][k] = columns[i][positions[k]];
  }
  return result;
}

Events read_momenta(const std::string& path, std::size_t particles) {
  const std::string text = read_text(path);
  Events events(particles, 0);
  events.source = path;
  std::size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::vector<std::string_view> words = split_words(line.substr(0, line.find('#')));
    if (words.empty()) continue;
    if (words.size() != 4 * particles) {
      throw InputError(
          "{}:{}: found {} numbers; the reaction needs E px py pz of {} particles, the beam first", path,
          number, words.size(), particles);
    }
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::optional<double> value = parse_number(words[i]);
      if (!value) throw InputError("{}:{}: '{}' is no number", path, number, words[i]);
      events.columns[i].push_back(*value);
    }
    events.columns.back().push_back(1);
  }
  if (events.size() == 0) throw InputError("{} holds no events", path);
  return events;
}

}  // namespace ampforge::pwa
