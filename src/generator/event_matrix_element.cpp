#include "generator/event_matrix_element.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace ampforge::generator {
namespace {

/// To the rest frame of the particles with these numbers, which count from 1.
void boost_to_rest(std::span<io::EventParticle> particles, std::span<const int> numbers) {
  std::array<double, 4> sum{};
  for (const int number : numbers) {
    if (number < 1 || number > std::ssize(particles))
      throw InputError("it has no particle {} for me_frame", number);
    std::ranges::transform(sum, particles[number - 1].momentum, sum.begin(), std::plus{});
  }
  const double mass = std::sqrt((sum[0] - sum[3]) * (sum[0] + sum[3]) - sum[1] * sum[1] - sum[2] * sum[2]);
  if (!(mass > 0)) throw InputError("its particles have no rest frame");
  for (io::EventParticle& particle : particles) {
    std::array<double, 4>& p = particle.momentum;
    const double energy = (p[0] * sum[0] - p[1] * sum[1] - p[2] * sum[2] - p[3] * sum[3]) / mass;
    const double shift = (p[0] + energy) / (sum[0] + mass);
    p = {energy, p[1] - shift * sum[1], p[2] - shift * sum[2], p[3] - shift * sum[3]};
  }
  // Exactly at rest, its spin is along z and not along the rounding error.
  if (numbers.size() == 1) particles[numbers[0] - 1].momentum = {mass, 0, 0, 0};
}

}  // namespace

void EventPoints::add(const io::Event& event, std::span<const int> frame) {
  const std::size_t first = particles.size();
  for (const io::EventParticle& particle : event.particles) {
    if (particle.status == -1) particles.push_back(particle);
  }
  const std::size_t incoming = particles.size() - first;
  if (incoming != 1 && incoming != 2) throw InputError("it has {} incoming particles", incoming);
  if (incoming == 2 && particles[first].momentum[3] < particles[first + 1].momentum[3])
    std::swap(particles[first], particles[first + 1]);
  for (const io::EventParticle& particle : event.particles) {
    if (particle.status == 1) particles.push_back(particle);
  }
  const std::span own = std::span(particles).subspan(first);
  constexpr std::array beams{1, 2};
  boost_to_rest(own, std::span(beams).first(incoming));
  if (!std::ranges::equal(frame, beams)) boost_to_rest(own, frame);
  Kind kind{event.process};
  for (const io::EventParticle& particle : own) kind.push_back(particle.pdg);
  kinds[kind].push_back({events++, first, event.alpha_s, event.scale});
}

EventMatrixElement::EventMatrixElement(model::Model model, std::span<const process::Definition> processes,
                                       const amplitude::Options& options, backend::Target target)
    : model_(std::move(model)),
      groups_(group_subprocesses(model_, processes)),
      options_(options),
      target_(target),
      kernels_(2 * groups_.size()) {
  options_.given_helicity = options.selects;
}

std::vector<int> EventMatrixElement::written_codes(const process::Subprocess& member) const {
  std::vector<int> codes(member.particles.size());
  for (std::size_t leg = 0; leg < codes.size(); ++leg)
    codes[member.positions[leg]] = model_.particles[member.particles[leg]].pdg;
  return codes;
}

const std::vector<EventMatrixElement::Term>& EventMatrixElement::terms_of(
    const EventPoints::Kind& kind) const {
  const std::lock_guard lock(mutex_);
  const auto [entry, is_new] = terms_.try_emplace(kind);
  std::vector<Term>& terms = entry->second;
  const std::span codes = std::span(kind).subspan(1);
  // Where several members have the event's particles, its number and then their order tell which it is of.
  int best = 0;
  for (std::size_t index = 0; is_new && index < groups_.size(); ++index) {
    const process::Group& group = groups_[index];
    for (const process::Subprocess& member : group.members) {
      const std::vector<int> written = written_codes(member);
      if (!std::ranges::is_permutation(written, codes) ||
          !std::equal(codes.begin(), codes.begin() + group.recursion.incoming(), written.begin()))
        continue;
      const int fit = (group.number == kind[0] ? 2 : 0) + (std::ranges::equal(written, codes) ? 1 : 0);
      if (fit < best) continue;
      if (fit > std::exchange(best, fit)) terms.clear();
      const bool swaps =
          member.mirrored() && options_.beam_polarisations[0] != options_.beam_polarisations[1];
      Term& term = terms.emplace_back(Term{&member, 2 * index + (swaps ? 1 : 0)});
      for (const int position : member.positions) {
        // Equal particles keep their order.
        auto skipped = std::count(written.begin(), written.begin() + position, written[position]);
        const auto place = std::ranges::find_if(
            codes, [&](int code) { return code == written[position] && skipped-- == 0; });
        term.places.push_back(static_cast<int>(place - codes.begin()));
      }
    }
  }
  return terms;
}

const EventMatrixElement::Kernel& EventMatrixElement::kernel(std::size_t index) const {
  Kernel& own = kernels_[index];
  std::call_once(own.compiled, [&] {
    amplitude::Options options = options_;
    if (index % 2 == 1) std::ranges::reverse(options.beam_polarisations);
    own.program.emplace(amplitude::MatrixElement(model_, groups_[index / 2].recursion), options, target_);
    for (const std::vector<int>& helicities : own.program->source().helicities)
      own.helicities.emplace(helicities, own.helicities.size());
  });
  return own;
}

void EventMatrixElement::add_values(const Kernel& own, const Rows& rows, const EventPoints& points,
                                    std::span<double> values) const {
  const amplitude::Columns columns{static_cast<int>(rows[0].first->places.size())};
  backend::Queue queue(target_);
  backend::Batch inputs(target_, columns.inputs(), rows.size());
  backend::Batch results(target_, amplitude::Columns::outputs, rows.size());
  std::vector<double*> cells(columns.inputs());
  for (int column = 0; column < columns.inputs(); ++column) cells[column] = inputs.column(column).data();
  std::vector<int> helicities(columns.legs);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const auto [term, point] = rows[row];
    // Half a turn about x keeps the helicities.
    const double turn = term->member->mirrored() ? -1 : 1;
    for (int leg = 0; leg < columns.legs; ++leg) {
      const io::EventParticle& particle = points.particles[point->first + term->places[leg]];
      const double mass = model_.mass(term->member->particles[leg]);
      if (std::abs(std::abs(particle.mass) - mass) > 1e-4 * mass + 1e-6) {
        throw InputError(
            "{} has the mass {} in the events and {} in the param card; weights cannot move a particle's "
            "mass shell, "
            "so generate anew",
            model_.particles[term->member->particles[leg]].name, particle.mass, mass);
      }
      const auto [e, x, y, z] = particle.momentum;
      const std::array p{std::sqrt(mass * mass + x * x + y * y + z * z), x, turn * y, turn * z};
      for (int mu = 0; mu < 4; ++mu) cells[amplitude::Columns::momentum(leg, mu)][row] = p[mu];
      helicities[leg] = particle.helicity;
    }
    cells[columns.alpha_s()][row] = point->alpha_s > 0 ? point->alpha_s : model_.alpha_s;
    cells[columns.scale()][row] = std::max(point->scale, 0.0);
    const auto found = own.helicities.find(helicities);
    cells[columns.helicity_choice()][row] = found == own.helicities.end() ? -1 : found->second;
  }
  inputs.upload(queue, rows.size());
  own.program.value().launch(queue, rows.size(), inputs, results);
  results.download(queue, rows.size());
  const std::span<const double> found = results.column(amplitude::Columns::value);
  for (std::size_t row = 0; row < rows.size(); ++row) values[rows[row].second->event] += found[row];
}

std::vector<double> EventMatrixElement::operator()(const EventPoints& points) const {
  std::map<std::size_t, Rows> by_kernel;
  for (const auto& [kind, own] : points.kinds) {
    for (const Term& term : terms_of(kind)) {
      Rows& rows = by_kernel[term.kernel];
      for (const EventPoints::Point& point : own) rows.emplace_back(&term, &point);
    }
  }
  std::vector<double> values(points.events);
  for (const auto& [index, rows] : by_kernel) add_values(kernel(index), rows, points, values);
  return values;
}

}  // namespace ampforge::generator
