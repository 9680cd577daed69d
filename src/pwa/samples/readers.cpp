#include "pwa/samples/readers.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "device/threads.hpp"
#include "io/root/tree.hpp"
#include "pwa/samples/tree_layouts.hpp"

namespace ampforge::pwa {
namespace {

using io::root::Tree;

constexpr std::size_t block_events = 16384;

/// A branch, and the columns of Events that take the values of each of its entries.
struct Feed {
  io::root::Branch branch;
  std::vector<std::size_t> columns;
  std::string name;
};

Feed feed(const Tree& tree, const std::string& name, std::vector<std::size_t> columns) {
  return {tree.branch(name), std::move(columns), name};
}

void stream(const std::string& file, const Tree& tree, std::vector<Feed> feeds, std::size_t particles,
            const EventUser& use) {
  Events events(particles, 0);
  events.source = file;
  for (std::uint64_t first = 0; first < tree.entries(); first += block_events) {
    events.resize(std::min<std::uint64_t>(block_events, tree.entries() - first));
    device::parallel_for(feeds.size(), [&](std::size_t i) {
      std::vector<double*> targets;
      for (const std::size_t column : feeds[i].columns) targets.push_back(events.columns[column].data());
      feeds[i].branch.read(events.size(), targets);
      for (const double* values : targets) {
        const double* bad =
            std::find_if(values, values + events.size(), [](double x) { return !std::isfinite(x); });
        if (bad == values + events.size()) continue;
        throw InputError("{}: branch '{}' holds {} in entry {}", file, feeds[i].name, *bad,
                         first + (bad - values));
      }
    });
    use(events);
  }
}

std::size_t final_state_size(const Tree& tree) {
  double count = 0;
  tree.branch(kin_count_branch).read(1, std::array{&count});
  return count >= 0 && count < 1e6 ? static_cast<std::size_t>(count) : 0;
}

void stream_kin(const std::string& file, const Tree& tree, std::size_t particles, const EventUser& use) {
  if (tree.entries() > 0 && final_state_size(tree) + 1 != particles) {
    throw InputError("{}: NumFinalState is {}, but the reaction has {} particles after the beam", file,
                     final_state_size(tree), particles - 1);
  }
  std::vector<Feed> feeds;
  for (std::size_t component = 0; component < 4; ++component) {
    std::vector<std::size_t> columns;
    for (std::size_t particle = 1; particle < particles; ++particle)
      columns.push_back(4 * particle + component);
    feeds.push_back(feed(tree, kin_final_branches[component], columns));
    feeds.push_back(feed(tree, kin_beam_branches[component], {component}));
  }
  if (tree.has("Weight")) feeds.push_back(feed(tree, "Weight", {4 * particles}));
  stream(file, tree, std::move(feeds), particles, use);
}

Tree kin_tree(const Line& line, std::size_t name_index) {
  return {line.arguments[0], line.arguments.size() > name_index ? line.arguments[name_index] : "kin"};
}

/// Arguments `first` and `first` + 1 as a half-open range.
struct Cut {
  double low, high;

  Cut(const Line& line, std::size_t first, Warnings ignored = {})
      : low(line.number(first, ignored)), high(line.number(first + 1, ignored)) {}
  [[nodiscard]] bool passes(const graph::Real& value) const {
    return low <= value.literal() && value.literal() < high;
  }
};

graph::Real momentum_transfer(const kinematics::FourVector& recoil) {
  constexpr double target_mass = 0.938272;  // [GeV]
  return abs(mass_squared(kinematics::FourVector{target_mass} - recoil));
}

Events those_that(const Events& events, const std::function<bool(std::size_t)>& passes) {
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < events.size(); ++i) {
    if (passes(i)) positions.push_back(i);
  }
  return events.pick(positions);
}

void read_plain(const Line& line, std::size_t particles, const EventUser& use) {
  line.expect_count(1, 2, "FILE [TREE]");
  stream_kin(line.arguments[0], kin_tree(line, 1), particles, use);
}

void read_with_t_cut(const Line& line, std::size_t particles, const EventUser& use) {
  if (line.arguments.size() == 1) return read_plain(line, particles, use);
  line.expect_count(3, 4, "FILE [TMIN TMAX [TREE]]");
  const Cut t(line, 1);
  stream_kin(line.arguments[0], kin_tree(line, 3), particles, [&](const Events& events) {
    use(those_that(events,
                   [&](std::size_t i) { return t.passes(momentum_transfer(events.momentum(i, 1))); }));
  });
}

void read_with_three_cuts(const Line& line, std::size_t particles, const EventUser& use) {
  line.expect_count(7, 8, "FILE TMIN TMAX EMIN EMAX MMIN MMAX [TREE]");
  constexpr std::size_t delta_pion = 6;
  const Cut t(line, 1);
  const Cut energy(line, 3);
  const Cut mass(line, 5);
  const Tree tree = kin_tree(line, 7);
  const bool is_unlisted =
      particles == delta_pion && tree.entries() > 0 && final_state_size(tree) == delta_pion;
  stream_kin(line.arguments[0], tree, particles + (is_unlisted ? 1 : 0), [&](Events events) {
    for (std::size_t k = 0; k < 4 && events.particles() > delta_pion; ++k) {
      std::vector<double>& recoil = events.columns[4 + k];
      std::ranges::transform(recoil, events.columns[4 * delta_pion + k], recoil.begin(), std::plus{});
    }
    if (is_unlisted) events.columns.erase(events.columns.end() - 5, events.columns.end() - 1);
    use(those_that(events, [&](std::size_t i) {
      kinematics::FourVector mesons;
      for (std::size_t k = 2; k < std::min(particles, delta_pion); ++k) mesons += events.momentum(i, k);
      return t.passes(momentum_transfer(events.momentum(i, 1))) && energy.passes(events.columns[0][i]) &&
             mass.passes(sqrt(mass_squared(mesons)));
    }));
  });
}

void read_bootstrap(const Line& line, std::size_t particles, const EventUser& use) {
  line.expect_count(2, 3, "FILE SEED [TREE]");
  Warnings ignored;
  const int seed = line.integer(1, ignored);
  if (seed == 0) line.fail("a seed of 0 asks ROOT for draws that cannot be repeated; give another");
  const Tree tree = kin_tree(line, 2);
  // Counted by reading, since a damaged file may claim any number of entries.
  std::size_t first = 0;
  stream_kin(line.arguments[0], tree, particles, [&](const Events& events) { first += events.size(); });
  const std::vector<std::size_t> drawn = bootstrap_positions(std::exchange(first, 0), seed);
  auto next = drawn.begin();
  stream_kin(line.arguments[0], tree, particles, [&](const Events& events) {
    std::vector<std::size_t> positions;
    for (; next != drawn.end() && *next < first + events.size(); ++next) positions.push_back(*next - first);
    first += events.size();
    use(events.pick(positions));
  });
}

void read_fsroot(const Line& line, std::size_t particles, const EventUser& use) {
  line.expect_count(3, 7, "FILE TREE NFINAL [PREFIX [WEIGHT] | FRIENDFILE FRIENDTREE WEIGHT [PREFIX]]");
  const std::vector<std::string>& words = line.arguments;
  Warnings ignored;
  if (line.integer(2, ignored) != static_cast<int>(particles) - 1) {
    line.fail(fmt::format("NFINAL is {}, but the reaction has {} particles after the beam", words[2],
                          particles - 1));
  }
  const bool has_friend = words.size() >= 6;
  const std::size_t prefix_index = has_friend ? 6 : 3;
  const std::string prefix = words.size() > prefix_index ? words[prefix_index] : "";
  const Tree tree(words[0], words[1]);
  std::vector<Feed> feeds;
  for (std::size_t column = 0; column < 4 * particles; ++column) {
    feeds.push_back(feed(tree, prefix + fsroot_branch(column / 4, column % 4), {column}));
  }
  if (has_friend) {
    const Tree other(words[3], words[4]);
    if (other.entries() != tree.entries()) {
      line.fail(fmt::format("the tree has {} entries and its friend {}", tree.entries(), other.entries()));
    }
    feeds.push_back(feed(tree.has(words[5]) ? tree : other, words[5], {4 * particles}));
  } else if (words.size() == 5 || tree.has("weight")) {
    feeds.push_back(feed(tree, words.size() == 5 ? words[4] : "weight", {4 * particles}));
  }
  stream(words[0], tree, std::move(feeds), particles, use);
}

}  // namespace

// Source: P. L'Ecuyer, Math. Comp. 65 (1996) 203, with the seeding that ROOT and GSL share.
std::vector<std::size_t> bootstrap_positions(std::size_t count, std::uint32_t seed) {
  std::array<std::uint32_t, 3> state{};
  constexpr std::array<std::uint32_t, 3> least{2, 8, 16};
  for (std::size_t i = 0; i < state.size(); ++i) {
    seed *= 69069;
    if (seed < least[i]) seed += least[i];
    state[i] = seed;
  }
  const auto next = [&] {
    const auto step = [&](std::size_t i, unsigned feedback, unsigned down, unsigned up) {
      return state[i] = (state[i] & -least[i]) << up ^ (state[i] << feedback ^ state[i]) >> down;
    };
    return step(0, 13, 19, 12) ^ step(1, 2, 25, 4) ^ step(2, 3, 11, 17);
  };
  for (int warm_up = 0; warm_up < 6; ++warm_up) next();
  std::vector<std::size_t> positions;
  while (positions.size() < count) {
    if (const std::uint32_t bits = next(); bits != 0) {
      positions.push_back(static_cast<std::size_t>(static_cast<double>(count) * (bits * 0x1p-32)));
    }
  }
  std::ranges::sort(positions);
  return positions;
}

void read_sample(const Line& reader, std::size_t particles, const EventUser& use) {
  if (reader.stream) return reader.stream(use);
  static const std::map<std::string, void (*)(const Line&, std::size_t, const EventUser&)> readers{
      {"ROOTDataReader", read_plain},
      {"ROOTDataReaderWithTCut", read_with_t_cut},
      {"ROOTDataReaderTEM", read_with_three_cuts},
      {"ROOTDataReaderBootstrap", read_bootstrap},
      {"FSRootDataReader", read_fsroot}};
  if (!readers.contains(reader.keyword)) {
    std::vector<std::string> names;
    for (const auto& known : readers) names.push_back(known.first);
    reader.fail("there is no such reader" + suggestion(reader.keyword, names));
  }
  try {
    readers.at(reader.keyword)(reader, particles, use);
  } catch (const InputError& error) {
    if (std::string_view(error.what()).starts_with(reader.place)) throw;
    throw InputError("{}: {}", reader.place, error.what());
  }
}

Events load_sample(const Line& reader, std::size_t particles) {
  Events all(particles, 0);
  read_sample(reader, particles, [&](const Events& events) { all.append(events); });
  return all;
}

}  // namespace ampforge::pwa
