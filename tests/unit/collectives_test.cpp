#include "comm/collectives.hpp"

#include "base/errors.hpp"
#include "comm/mpi_world.hpp"
#include "tests/support/program.hpp"
#include "tests/support/thread_ranks.hpp"

namespace burnscape::test {
namespace {

/// Returns a message whose length and values depend on the rank. Rank 1's is empty.
std::vector<int> message_of_rank(int rank) {
  std::vector<int> values(rank == 1 ? 0 : 5 + 3 * rank);
  std::iota(values.begin(), values.end(), 1000 * rank + 1);
  return values;
}

void check_gathers_and_broadcasts(Communicator& comm) {
  const std::vector<int> own = message_of_rank(comm.rank());
  std::vector<int> all;
  for (int rank = 0; rank < comm.size(); ++rank) {
    EXPECT_EQ(broadcast(comm, own, rank), message_of_rank(rank));
    EXPECT_EQ(broadcast_one(comm, 0.5 + comm.rank(), rank), 0.5 + rank);
    std::ranges::copy(message_of_rank(rank), std::back_inserter(all));
  }
  EXPECT_EQ(all_gather(comm, own), all);
  EXPECT_EQ(gather_to_root(comm, own), comm.is_root() ? all : std::vector<int>());
  EXPECT_TRUE(gather_to_root(comm, std::vector<int>()).empty());

  std::vector<Bytes> outgoing(comm.size());
  for (int peer = 0; peer < comm.size(); ++peer)
    outgoing[peer] = to_bytes(message_of_rank(10 * comm.rank() + peer));
  for (int peer = 0; const Bytes& message : comm.all_to_all_bytes(outgoing))
    EXPECT_EQ(from_bytes<int>(message), message_of_rank(10 * peer++ + comm.rank()));
}

void check_reductions(Communicator& comm) {
  const int last = comm.size() - 1;
  EXPECT_EQ(sum_over_ranks(comm, -comm.rank()), -last * comm.size() / 2);
  constexpr std::uint64_t digest = 0xfedc'ba98'7654'3210;
  EXPECT_EQ(sum_over_ranks(comm, digest), digest * comm.size());
  EXPECT_EQ(max_over_ranks(comm, comm.rank() - 1), last - 1);
  EXPECT_EQ(max_over_ranks(comm, comm.is_root() ? digest : 1), digest);
  EXPECT_EQ(max_over_ranks(comm, 0.25 * comm.rank()), 0.25 * last);
  // Added in order, each 1 is lost beside 2^53. If each rank added its own first, they would count.
  EXPECT_EQ(ordered_sum(comm, std::vector{comm.is_root() ? 0x1p53 : 1, 1.0}), 0x1p53);
}

void check_agreement(Communicator& comm) {
  EXPECT_NO_THROW(agree_on_errors(comm, [] {}));
  for (int lowest = 0; lowest < comm.size(); ++lowest) {
    try {
      agree_on_errors(comm, [&] {
        if (comm.rank() == lowest) throw InputError(concat("from rank ", lowest));
        if (comm.rank() > lowest) throw RunError("a longer message, from a higher rank");
      });
      ADD_FAILURE() << "rank " << comm.rank() << " heard of no error";
    } catch (const ExpectedError& error) {
      EXPECT_EQ(error.what(), concat("from rank ", lowest));
      EXPECT_EQ(error.status(), ExitStatus::bad_input);
    }
  }
}

/// Runs every collective while a transfer around a ring of the ranks is in flight.
void check_collectives(Communicator& comm) {
  const int before = (comm.rank() + comm.size() - 1) % comm.size();
  Bytes sent = to_bytes(message_of_rank(2 + comm.rank()));
  Bytes received(message_of_rank(2 + before).size() * sizeof(int));
  if (comm.size() > 1) {
    comm.start_transfers(std::array{Transfer{(comm.rank() + 1) % comm.size(), sent}},
                         std::array{Transfer{before, received}});
  }
  check_gathers_and_broadcasts(comm);
  check_reductions(comm);
  check_agreement(comm);
  comm.finish_transfers();
  EXPECT_EQ(from_bytes<int>(comm.size() > 1 ? received : sent), message_of_rank(2 + before));
}

void check_world_and_groups(Communicator& world) {
  const std::unique_ptr<Communicator> group = world.split(world.rank() % 2);
  EXPECT_EQ(group->rank(), world.rank() / 2);
  EXPECT_EQ(group->size(), (world.size() + 1 - world.rank() % 2) / 2);
  check_collectives(*group);
  check_collectives(world);
  // An error that one group has agreed on reaches the other group too.
  const auto fail_in_last_group = [&] {
    on_root(*group, [&] {
      if (world.rank() % 2 == (world.size() - 1) % 2) throw RunError("in one group");
    });
  };
  EXPECT_THROW(agree_on_errors(world, fail_in_last_group), ExpectedError);
}

TEST(Collectives, WorkAmongThreads) {
  for (const int ranks : {1, 2, 3, 5}) run_as_thread_ranks(ranks, check_world_and_groups);
}

TEST(Collectives, AThreadThatFailsAloneLeavesNoGroupWaiting) {
  const auto job = [](Communicator& world) {
    const std::unique_ptr<Communicator> group = world.split(0);
    if (world.rank() == 1) throw std::domain_error("alone");
    sum_over_ranks(*group, 1);
  };
  EXPECT_THROW(run_as_thread_ranks(3, job), std::domain_error);
}

/// Alone, this test has a world of one without MPI. The next test runs it again under mpirun.
TEST(MpiRanks, ExchangeInThisWorld) {
  // Pieces of 7 bytes take the paths that messages of over 2 GiB take.
  MpiWorld world(7);
  check_world_and_groups(world);
  std::cout << concat("checked rank ", world.rank(), " of ", world.size(), "\n");
}

TEST(MpiRanks, ExchangeUnderMpirun) {
  const Scratch scratch;
  for (const int ranks : {1, 2, 3}) {
    const Outcome outcome =
        run_burnscape(scratch, {"--gtest_filter=MpiRanks.ExchangeInThisWorld"},
                      {.ranks = ranks, .program = std::filesystem::read_symlink("/proc/self/exe")});
    EXPECT_EQ(outcome.status, 0) << outcome.output << outcome.errors;
    EXPECT_THAT(outcome.output, ::testing::HasSubstr(concat("checked rank ", ranks - 1, " of ", ranks)));
  }
}

}  // namespace
}  // namespace burnscape::test
