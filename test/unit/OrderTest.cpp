// The order machine, on programs that are written out by hand.

#include "analysis/order/Hang.h"
#include "analysis/order/Miscount.h"
#include "analysis/order/Player.h"
#include <gtest/gtest.h>

using namespace cuda_warp;

namespace {

class Order : public testing::Test {
protected:
  void add(unsigned Warp, Step New, uint32_t Lanes = ~0u) {
    New.Lanes = Lanes;
    Code.Steps[Warp].push_back(New);
  }

  void meet(unsigned Warp, uint32_t Number, int32_t Count) {
    unsigned Target = Code.indexOf({Barrier::Named, 0, Number});
    add(Warp, {.Kind = Step::Join, .Target = Target, .Count = Count});
    add(Warp, {.Kind = Step::Pass, .Target = Target});
  }

  void initialize(int32_t Count) {
    add(0, {.Kind = Step::InitMbarrier, .Target = Full, .Count = Count}, 1);
    meet(0, 0, 0);
    meet(1, 0, 0);
  }

  Player &play() {
    add(0, {Step::Exit});
    add(1, {Step::Exit});
    Played.emplace(Code).play();
    return *Played;
  }

  Program Code{{64}, 1, 1, 256};
  unsigned Full = Code.indexOf({Barrier::Mbarrier, 0, 8});
  std::optional<Player> Played;
};

} // namespace

TEST_F(Order, BytesMayLandBeforeTheyAreAnnounced) {
  initialize(1);
  add(0, {.Kind = Step::Start, .Target = Full, .Bytes = 16}, 1);
  add(0, {.Kind = Step::Arrive, .Target = Full, .Count = 1, .Bytes = 16}, 1);
  add(1, {.Kind = Step::Await, .Target = Full});
  EXPECT_TRUE(play().hasEnded());
  EXPECT_TRUE(Played->Order.Unordered.empty());
  EXPECT_FALSE(hangUnderOtherSchedule(*Played));
}

TEST_F(Order, ExitsReleaseOnlyABarrierWithoutACount) {
  meet(0, 0, 0);
  meet(0, 1, 64);
  ASSERT_FALSE(play().hasEnded());
  Shortfall Lack = diagnose(*Played).Stalls.at(0).Lack;
  EXPECT_EQ(Lack.At.Number, 1u);
  EXPECT_EQ(Lack.Present, 32);
  EXPECT_EQ(Lack.Needed, 64);
}

TEST_F(Order, LanesRunPastOthersThatAreBlocked) {
  initialize(1);
  add(1, {.Kind = Step::Await, .Target = Full}, 1);
  add(1, {.Kind = Step::Arrive, .Target = Full, .Count = 1}, 2);
  EXPECT_TRUE(play().hasEnded());
}

TEST_F(Order, AWaiterThatTwoPhasesCanPassHangsIfItIsLate) {
  initialize(1);
  for (bool Parity : {false, true}) {
    add(0, {.Kind = Step::Arrive, .Target = Full, .Count = 1}, 1);
    add(0, {.Kind = Step::Await, .Parity = Parity, .Target = Full});
    add(1, {.Kind = Step::Await, .Parity = Parity, .Target = Full});
  }
  ASSERT_TRUE(play().hasEnded());
  std::optional<Hang> Found = hangUnderOtherSchedule(*Played);
  ASSERT_TRUE(Found && Found->Laggards);
  EXPECT_EQ(Found->Laggards->Threads, ThreadSet::ofWarp(1));
}

TEST_F(Order, ABarrierBetweenThePhasesForcesTheirOrder) {
  initialize(1);
  for (bool Parity : {false, true}) {
    add(0, {.Kind = Step::Arrive, .Target = Full, .Count = 1}, 1);
    add(1, {.Kind = Step::Await, .Parity = Parity, .Target = Full});
    meet(0, 0, 0);
    meet(1, 0, 0);
  }
  EXPECT_TRUE(play().hasEnded());
  EXPECT_TRUE(Played->Order.Unordered.empty());
}

TEST_F(Order, ArrivalsThatNothingKeepsApartAreOneSurplus) {
  initialize(1);
  add(0, {.Kind = Step::Arrive, .Target = Full, .Count = 1}, 1);
  add(1, {.Kind = Step::Arrive, .Target = Full, .Count = 1}, 1);
  std::vector<Miscount> Found = findMiscounts(play().Code);
  ASSERT_EQ(Found.size(), 1u);
  EXPECT_EQ(Found[0].Kind, Miscount::Surplus);
  EXPECT_EQ(Found[0].arrivals(), 2);
}

TEST_F(Order, AnUnseenWaitMayGiveWarpsTheirTurns) {
  initialize(1);
  add(0, {.Kind = Step::Arrive, .Target = Full, .Count = 1}, 1);
  add(1, {.Kind = Step::Await, .Target = Code.indexOf({Barrier::Mbarrier})});
  add(1, {.Kind = Step::Arrive, .Target = Full, .Count = 1}, 1);
  EXPECT_TRUE(findMiscounts(play().Code).empty());
}

TEST_F(Order, AShortageCountsWhatFollowsAnUnseenWait) {
  initialize(3);
  add(0, {.Kind = Step::Arrive, .Target = Full, .Count = 1}, 1);
  add(0, {.Kind = Step::Await, .Target = Full});
  add(0, {.Kind = Step::Arrive, .Target = Full, .Count = 1}, 1);
  add(1, {.Kind = Step::Await, .Target = Code.indexOf({Barrier::Mbarrier})});
  add(1, {.Kind = Step::Arrive, .Target = Full, .Count = 1}, 1);
  std::vector<Miscount> Found = findMiscounts(play().Code);
  ASSERT_EQ(Found.size(), 1u);
  EXPECT_EQ(Found[0].Kind, Miscount::Shortage);
  EXPECT_EQ(Found[0].arrivals(), 2);
}
