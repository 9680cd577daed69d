#include "pme/router.hpp"

#include <cstring>
#include <numeric>
#include <utility>

#include "core/error.hpp"

namespace ampforge::pme {
namespace {

std::vector<std::size_t> starts_of(const std::vector<std::size_t>& counts) {
  std::vector<std::size_t> starts(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  return starts;
}

template <class Real>
std::vector<device::Message> messages(Real* values, const std::vector<std::size_t>& starts, int width) {
  std::vector<device::Message> list;
  for (int peer = 0; peer + 1 < std::ssize(starts); ++peer) {
    const std::size_t bytes = (starts[peer + 1] - starts[peer]) * width * sizeof(Real);
    if (bytes > 0) list.push_back({peer, values + starts[peer] * width, bytes});
  }
  return list;
}

/// Copies the values of one atom.
template <class Real>
void copy_atom(const Real* from, Real* to, int width) {
  width == 3 ? std::memcpy(to, from, 3 * sizeof(Real)) : std::memcpy(to, from, sizeof(Real));
}

}  // namespace

template <class Real>
void Router<Real>::plan(std::span<const int> owners) {
  const int own = ranks_.rank();
  staying_.resize(owners.size());
  std::size_t staying_count = 0;
  std::vector<int> leaving;
  std::vector<std::size_t> sent(ranks_.size());
  for (std::size_t atom = 0; atom < owners.size(); ++atom) {
    if (owners[atom] == own) {
      staying_[staying_count++] = static_cast<int>(atom);
    } else {
      leaving.push_back(static_cast<int>(atom));
      ++sent[owners[atom]];
    }
  }
  staying_.resize(staying_count);
  std::vector<std::size_t> received(ranks_.size());
  ranks_.all_to_all(sent.data(), received.data(), sizeof(std::size_t));
  sent_starts_ = starts_of(sent);
  received_starts_ = starts_of(received);

  std::vector<std::size_t> next = sent_starts_;
  leaving_.resize(leaving.size());
  for (const int atom : leaving) leaving_[next[owners[atom]]++] = atom;
  mail_.resize(3 * leaving.size());
}

template <class Real>
void Router<Real>::to_owners(const Real* held, Real* owned, int width) {
  AMPFORGE_EXPECT(width == 1 || width == 3);
  const auto collect = [&](const std::vector<int>& atoms, Real* to) {
    for (const std::size_t atom : atoms) copy_atom(held + atom * width, std::exchange(to, to + width), width);
  };
  collect(leaving_, mail_.data());
  const auto arrival = ranks_.start(messages(mail_.data(), sent_starts_, width),
                                    messages(owned + staying_.size() * width, received_starts_, width));
  collect(staying_, owned);
  arrival();
}

template <class Real>
void Router<Real>::to_holders(Real* owned, std::span<Real> held, int width) {
  AMPFORGE_EXPECT(width == 1 || width == 3);
  const auto distribute = [&](const std::vector<int>& atoms, const Real* from) {
    if (held.empty()) return;
    for (const std::size_t atom : atoms)
      copy_atom(std::exchange(from, from + width), &held[atom * width], width);
  };
  const auto arrival = ranks_.start(messages(owned + staying_.size() * width, received_starts_, width),
                                    messages(mail_.data(), sent_starts_, width));
  distribute(staying_, owned);
  arrival();
  distribute(leaving_, mail_.data());
}

template class Router<float>;
template class Router<double>;

}  // namespace ampforge::pme
