#include "pme/redistribution.hpp"

#include <algorithm>
#include <map>

#include "core/error.hpp"

namespace ampforge::pme {
namespace {

/// Points of a source box that are images of points of a target box.
struct Overlap {
  Index3 source{};
  Box target;
};

/// In an order on which sender and receiver agree.
std::vector<Overlap> overlaps(const Box& source, const Box& target, const Index3& period) {
  std::vector<Overlap> found{{}};
  for (int axis = 0; axis < 3; ++axis) {
    const int target_end = target.begin[axis] + target.size[axis];
    const int source_end = source.begin[axis] + source.size[axis];
    std::vector<Overlap> extended;
    for (int shift = ((target.begin[axis] - source_end) / period[axis] - 1) * period[axis];
         source.begin[axis] + shift < target_end; shift += period[axis]) {
      const int begin = std::max(source.begin[axis] + shift, target.begin[axis]);
      const int end = std::min(source_end + shift, target_end);
      if (begin >= end) continue;
      for (Overlap overlap : found) {
        overlap.source[axis] = begin - shift;
        overlap.target.begin[axis] = begin;
        overlap.target.size[axis] = end - begin;
        extended.push_back(overlap);
      }
    }
    found = std::move(extended);
  }
  return found;
}

/// Values for a box of the target, in this rank's source array or among the received ones.
struct Contribution {
  Layout layout;  ///< In the target's indices.
  Int64 first = 0;
  bool received = false;
};

/// The sums over local and over received contributions for one box.
struct Piece {
  BoxSum local;
  BoxSum received;
};

/// Cuts the target along all faces of the contributions, so that each point is written by one thread.
std::map<Index3, Piece> disjoint_pieces(const std::vector<Contribution>& contributions,
                                        const Layout& target) {
  std::array<std::vector<int>, 3> cuts;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<int>& faces = cuts[axis];
    for (const Contribution& contribution : contributions) {
      const Box& box = contribution.layout.box;
      faces.insert(faces.end(), {box.begin[axis], box.begin[axis] + box.size[axis]});
    }
    std::ranges::sort(faces);
  }
  const auto next_cut = [&](int axis, int index) { return *std::ranges::upper_bound(cuts[axis], index); };

  std::map<Index3, Piece> pieces;
  for (const Contribution& contribution : contributions) {
    const Box& box = contribution.layout.box;
    const auto add = [&](const Index3& corner) {
      BoxSum& sum = contribution.received ? pieces[corner].received : pieces[corner].local;
      for (int axis = 0; axis < 3; ++axis) sum.size[axis] = next_cut(axis, corner[axis]) - corner[axis];
      sum.target = rows_at(target, corner);
      sum.sources.push_back(rows_at(contribution.layout, corner));
      sum.sources.back().first += contribution.first;
    };
    for (int x = box.begin[0]; x < box.begin[0] + box.size[0]; x = next_cut(0, x)) {
      for (int y = box.begin[1]; y < box.begin[1] + box.size[1]; y = next_cut(1, y)) {
        for (int z = box.begin[2]; z < box.begin[2] + box.size[2]; z = next_cut(2, z)) add({x, y, z});
      }
    }
  }
  return pieces;
}

}  // namespace

void Redistribution::Mail::add(int peer, std::size_t message_bytes) {
  if (messages.empty() || messages.back().peer != peer) messages.push_back({peer});
  messages.back().bytes += message_bytes;
  bytes += message_bytes;
}

void Redistribution::Mail::allocate(Queue& queue, bool staging) {
  packed = queue.allocate(bytes);
  if (staging) staged = queue.allocate_on_host(bytes);
  char* next = (staging ? staged : packed).data<char>();
  for (device::Message& message : messages) {
    message.data = next;
    next += message.bytes;
  }
}

Redistribution::Redistribution(Team team, Precision precision, const Index3& period, const Distribution& from,
                               const Distribution& to, Mode mode)
    : team_(std::move(team)) {
  const int own_rank = team_.ranks->rank();
  const Layout source = from(own_rank);
  const Layout target = to(own_rank);
  const std::size_t value_bytes = bytes_of(precision);
  std::vector<BoxSum> packing;
  std::vector<Contribution> contributions;
  for (const Overlap& overlap : overlaps(source.box, target.box, period)) {
    if (mode != Mode::separate && overlap.source == overlap.target.begin) continue;
    contributions.push_back(
        {{overlap.target, source.x_stride, source.y_stride}, source.at(overlap.source), false});
  }
  for (int peer = 0; peer < team_.ranks->size(); ++peer) {
    if (peer == own_rank) continue;
    for (const Overlap& overlap : overlaps(source.box, to(peer).box, period)) {
      const Layout message = Layout::dense(overlap.target);
      packing.push_back({overlap.target.size,
                         {static_cast<Int64>(sent_.bytes / value_bytes), message.x_stride, message.y_stride},
                         {rows_at(source, overlap.source)}});
      sent_.add(peer, message.values() * value_bytes);
    }
    for (const Overlap& overlap : overlaps(from(peer).box, target.box, period)) {
      const Layout message = Layout::dense(overlap.target);
      contributions.push_back({message, static_cast<Int64>(received_.bytes / value_bytes), true});
      received_.add(peer, message.values() * value_bytes);
    }
  }

  std::vector<BoxSum> local;
  std::vector<BoxSum> unpacking;
  for (auto& [corner, piece] : disjoint_pieces(contributions, target)) {
    piece.local.adds = mode == Mode::in_place_add;
    piece.received.adds = piece.local.adds || !piece.local.sources.empty();
    local.push_back(std::move(piece.local));
    unpacking.push_back(std::move(piece.received));
  }

  Queue& queue = *team_.queue;
  local_ = BoxSums(queue, precision, local);
  if (!communicates()) return;
  pack_ = BoxSums(queue, precision, packing);
  unpack_ = BoxSums(queue, precision, unpacking);
  if (queue.device() != Device::cpu) {
    transfers_ = make_queue(queue.device());
    staging_ = !team_.ranks->reaches_gpu_memory();
  }
  sent_.allocate(queue, staging_);
  received_.allocate(queue, staging_);
}

void Redistribution::start(const void* from, void* to) {
  if (started_) throw InputError("an exchange was started before the last one was finished");
  started_ = true;
  Queue& queue = *team_.queue;
  pack_.run(queue, from, sent_.packed.data());
  if (transfers_) {
    transfers_->follow(queue);
    if (staging_) transfers_->copy(sent_.staged.data(), sent_.packed.data(), sent_.bytes);
  } else if (communicates()) {
    arrival_ = team_.ranks->start(sent_.messages, received_.messages);
  }
  local_.run(queue, from, to);
}

void Redistribution::finish(void* to) {
  if (!started_) throw InputError("there is no exchange to finish");
  started_ = false;
  if (!communicates()) return;
  if (transfers_) {
    transfers_->wait();  // The last unpacking came before the packing, so the receiving buffers are free too.
    arrival_ = team_.ranks->start(sent_.messages, received_.messages);
  }
  arrival_();
  if (staging_) {
    transfers_->copy(received_.packed.data(), received_.staged.data(), received_.bytes);
    team_.queue->follow(*transfers_);
  }
  unpack_.run(*team_.queue, received_.packed.data(), to);
}

}  // namespace ampforge::pme
