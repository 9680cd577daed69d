#include "generator/delivery.hpp"

#include <deque>

// Batches go round the ranks and are written in order. A rank gets its next batch before its last is written.
namespace ampforge::generator {
namespace {

using Candidates = std::vector<sampling::Candidate>;
using Counts = std::vector<std::uint64_t>;

struct EventBatch {
  int rank = 0;
  std::uint64_t first = 0;
  Candidates accepted;
};

void encode_for_leader(Team& team, EventOutput& output) {
  for (Candidates accepted; !(accepted = team.receive<Candidates>(0)).empty();) {
    const std::vector<std::string> pieces = output.encode(accepted, team.receive<Counts>(0)[0]);
    team.send(0, Counts{pieces.size()});
    for (const std::string& piece : pieces) team.send(0, piece);
  }
}

std::vector<std::string> pieces_of(Team& team, EventOutput& output, const EventBatch& batch) {
  if (batch.rank == 0) return output.encode(batch.accepted, batch.first);
  std::vector<std::string> pieces(team.receive<Counts>(batch.rank)[0]);
  for (std::string& piece : pieces) piece = team.receive<std::string>(batch.rank);
  return pieces;
}

}  // namespace

void deliver_events(Team& team, const sampling::Unweighter& unweighter,
                    const sampling::Unweighter::Sample& sample, EventOutput& output) {
  if (!team.leads()) return encode_for_leader(team, output);
  // With many ranks, writing alone keeps the leader busy.
  const int first_rank = team.size() >= 8 && !output.hands_events() ? 1 : 0;
  const std::size_t ranks = output.hands_events() ? 1 : team.size() - first_rank;
  std::deque<EventBatch> waiting;
  std::uint64_t handed = 0;
  unweighter.deliver(sample, output.batch_size(), [&](std::span<const sampling::Candidate> accepted) {
    team.report("writing", static_cast<double>(handed) / static_cast<double>(unweighter.events()));
    EventBatch next{
        first_rank + static_cast<int>(waiting.size()), handed, {accepted.begin(), accepted.end()}};
    handed += accepted.size();
    std::vector<std::string> pieces;
    if (waiting.size() == ranks) {
      pieces = pieces_of(team, output, waiting.front());
      next.rank = waiting.front().rank;
      waiting.pop_front();
    }
    if (next.rank != 0) {
      team.send(next.rank, next.accepted);
      team.send(next.rank, Counts{next.first});
    }
    waiting.push_back(std::move(next));
    output.append(std::move(pieces));
  });
  for (const EventBatch& batch : waiting) output.append(pieces_of(team, output, batch));
  for (int peer = 1; peer < team.size(); ++peer) team.send(peer, Candidates{});
  output.commit();
}

}  // namespace ampforge::generator
