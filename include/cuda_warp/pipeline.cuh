// A ring of stages between groups of warps (sm_90), in one block or across a cluster.
//
// Each stage has two mbarriers: the producer completes `full`, and the consumer `empty`. No count,
// byte total, stage or parity is ever passed in, so none can disagree with the code that arrives.

#ifndef CUDA_WARP_PIPELINE_CUH
#define CUDA_WARP_PIPELINE_CUH

#include <cuda/ptx>
#include <cuda/std/cassert>
#include <cuda/std/cstdint>
#include <cuda/std/type_traits>
#include <cuda_warp/cursor.cuh>
#include <cuda_warp/elect.cuh>
#include <cuda_warp/mbarrier.cuh>
#include <cuda_warp/pipeline_sides.cuh>
#include <cuda_warp/wait.cuh>

namespace cuda_warp
{
namespace detail
{
// cuda::ptx has no wrapper for a remote arrival with the default scope.
template <unsigned Blocks>
__device__ void arrive_in_each_block(::cuda::std::uint64_t* barrier)
{
  const auto address = static_cast<::cuda::std::uint32_t>(__cvta_generic_to_shared(barrier));
  for (unsigned block = 0; block < Blocks; ++block)
  {
    asm volatile("{ .reg .b32 peer; mapa.shared::cluster.u32 peer, %0, %1; "
                 "mbarrier.arrive.shared::cluster.b64 _, [peer]; }"
                 :
                 : "r"(address), "r"(block)
                 : "memory");
  }
}
} // namespace detail

//! Declare one in shared memory. `Producer` and `Consumer` are sides, such as `by_copy<0>`.
//! With `Blocks` above 1, a stage is refilled only once every block of the cluster has released it.
template <class Stage, unsigned Stages, class Producer, class Consumer, unsigned Blocks = 1>
struct pipeline_storage
{
  static_assert(!Producer::is_wgmma, "wgmma writes registers, so it cannot fill a stage");
  static_assert(Blocks >= 1 && Blocks <= 16, "a cluster holds 1 to 16 blocks");
  static_assert(Blocks == 1 || Producer::is_copy, "only copies fill a stage across a cluster");

  Stage stages[Stages];
  ::cuda::std::uint64_t full[Stages];
  ::cuda::std::uint64_t empty[Stages];
};

//! The calling thread's view of the ring. Pass it by reference.
//! @pre Every thread of a side makes that side's calls. Where one elected thread acts for the side, the
//!      others may leave the calls out; they do not wait in them, and must not touch the stage.
template <class Stage,
          unsigned Stages,
          class Producer,
          class Consumer,
          unsigned Blocks,
          class Layout,
          class Shape,
          class Value>
class pipeline
{
  static_assert(Producer::template fits<Layout>(Shape::max_warps) && Consumer::template fits<Layout>(Shape::max_warps),
                "the layout has no such group");
  static_assert(!Consumer::is_wgmma || Consumer::template is_whole_warpgroups<Layout>(Shape::max_warps),
                "wgmma needs groups of whole, aligned warpgroups");

  using barrier_type = ::cuda::std::uint64_t;
  using empty_scope  = ::cuda::std::conditional_t<Blocks == 1, ::cuda::ptx::scope_cta_t, ::cuda::ptx::scope_cluster_t>;

public:
  static constexpr unsigned blocks = Blocks;

  //! Initialises the barriers, and synchronises the block, or the cluster if `Blocks` is above 1.
  //! @pre Every thread of it calls this, and such a cluster holds exactly `Blocks` blocks.
  __device__ pipeline(pipeline_storage<Stage, Stages, Producer, Consumer, Blocks>& storage,
                      const group<Layout, Shape, Value>& group)
      : storage_(storage)
      , group_(group)
  {
    const xyz block = Shape::extents();
    assert(Producer::template fits<Layout>(warps_in(block)) && Consumer::template fits<Layout>(warps_in(block))
           && "the block has no such group");
    assert((Blocks == 1 || ::cuda::ptx::get_sreg_cluster_nctarank() == Blocks) && "the cluster has another size");

    // A tcgen05 producer arrives twice; see producer_commit().
    const unsigned fillers = Producer::template arrivers<Layout>(block) + (Producer::is_tcgen05 ? 1 : 0);
    for (unsigned stage = 0; stage < Stages; ++stage)
    {
      cuda_warp::init_by(0, &storage.full[stage], fillers);
      cuda_warp::init_by(0, &storage.empty[stage], Blocks * Consumer::template arrivers<Layout>(block));
    }
    publish_barriers();
  }

  pipeline(const pipeline&)            = delete;
  pipeline& operator=(const pipeline&) = delete;

  //! Drains the ring, so that no copy or arrival is on its way to a block that has ended.
  __device__ ~pipeline()
  {
    producer_drain();
  }

  //! Waits until the next stage is empty.
  [[nodiscard]] __device__ Stage& producer_acquire()
  {
    assert(Producer::has(group_.rank()) && "this group is not a producer");
    assert(!is_acquired_ && "commit a stage before acquiring the next");
    is_acquired_ = true;
    if (acts_for<Producer>())
    {
      wait_until_empty(head_);
    }
    return storage_.stages[head_.stage];
  }

  //! Announces that asynchronous copies will fill all of `buffer`, and calls `issue(barrier)` in the elected thread.
  //! @pre `buffer` is part of the acquired stage.
  template <class Buffer, class Issue>
  __device__ void producer_fill([[maybe_unused]] Buffer& buffer, Issue issue)
  {
    static_assert(Producer::is_copy, "the producer is not by_copy");
    static_assert(sizeof(Buffer) % 16 == 0, "a copy moves a multiple of 16 bytes");
    assert(is_acquired_ && is_in_head(&buffer, sizeof(Buffer)) && "the buffer is not in the acquired stage");
    if (group_.is_root())
    {
      namespace ptx = ::cuda::ptx;
      ptx::mbarrier_expect_tx(
          ptx::sem_relaxed, ptx::scope_cta, ptx::space_shared, &storage_.full[head_.stage], sizeof(Buffer));
      issue(&storage_.full[head_.stage]);
    }
  }

  //! Hands the acquired stage over. The consumer gets it once the copies or `tcgen05` operations have ended.
  __device__ void producer_commit()
  {
    assert(is_acquired_ && "no stage is acquired");
    is_acquired_ = false;
    Producer::template before_signal<Consumer>();
    if (arrives_for<Producer>())
    {
      // A commit is not a release, so with tcgen05 this arrival is what publishes ordinary stores to the stage.
      ::cuda::ptx::mbarrier_arrive(&storage_.full[head_.stage]);
      if constexpr (Producer::is_tcgen05)
      {
        ::cuda::ptx::tcgen05_commit(::cuda::ptx::cta_group_1, &storage_.full[head_.stage]);
      }
    }
    head_.advance();
  }

  //! Waits until every committed stage has been released. Threads that do not produce pass through.
  __device__ void producer_drain()
  {
    assert(!is_acquired_ && "a stage was acquired and never committed");
    if (!is_joined_ && Producer::has(group_.rank()) && acts_for<Producer>())
    {
      cursor<Stages> place = head_;
      for (unsigned step = 0; step < Stages; ++step, place.advance())
      {
        wait_until_empty(place);
      }
    }
  }

  //! Waits until the next stage is full. A consumer may hold several stages.
  [[nodiscard]] __device__ Stage& consumer_wait()
  {
    assert(Consumer::has(group_.rank()) && "this group is not a consumer");
    assert(next_.steps_from(tail_) < Stages && "every stage is held: release one first");
    const cursor<Stages> place = next_;
    next_.advance();
    if (acts_for<Consumer>())
    {
      const wait_label label{"full", place.stage, "consumer", group_.rank(), speaks_for<Consumer>()};
      cuda_warp::wait_for_phase(::cuda::ptx::scope_cta, &storage_.full[place.stage], place.lap, label);
      Consumer::after_wait();
    }
    return storage_.stages[place.stage];
  }

  //! Gives back the oldest stage held, once the asynchronous operations that read it have done so.
  //! @pre With `by_wgmma` and `by_copy`, those are committed, and in none of the `Pending` newest commit groups.
  template <int Pending = 0>
  __device__ void consumer_release()
  {
    assert(next_.steps_from(tail_) > (Pending == 0 ? 0 : 1) && "no stage is held that the pending groups do not read");
    if (acts_for<Consumer>())
    {
      Consumer::template await_reads<Pending>();
    }
    Consumer::template before_signal<Producer>();
    if (arrives_for<Consumer>())
    {
      signal_empty(&storage_.empty[tail_.stage]);
    }
    tail_.advance();
  }

  //! A stage's place in the ring, from 0.
  [[nodiscard]] __device__ unsigned index_of(const Stage& stage) const
  {
    return static_cast<unsigned>(&stage - storage_.stages);
  }

  //! Ends the pipeline, after which its storage may be used for anything else.
  //! @pre Every thread of the block calls it.
  __device__ void join()
  {
    producer_drain();
    is_joined_ = true;
    __syncthreads();
    for (unsigned stage = 0; stage < Stages; ++stage)
    {
      cuda_warp::inval_by(0, &storage_.full[stage]);
      cuda_warp::inval_by(0, &storage_.empty[stage]);
    }
    __syncthreads();
  }

private:
  template <class Side>
  [[nodiscard]] __device__ bool acts_for() const
  {
    return !Side::is_elected || group_.is_root();
  }

  template <class Side>
  [[nodiscard]] __device__ bool speaks_for() const
  {
    return Side::is_elected ? group_.is_root() : cuda_warp::is_warp_leader(Shape{});
  }

  template <class Side>
  [[nodiscard]] __device__ bool arrives_for() const
  {
    return !Side::is_async || speaks_for<Side>();
  }

  [[nodiscard]] __device__ bool is_in_head(const void* buffer, unsigned bytes) const
  {
    const auto offset = __cvta_generic_to_shared(buffer) - __cvta_generic_to_shared(&storage_.stages[head_.stage]);
    return offset < sizeof(Stage) && offset + bytes <= sizeof(Stage);
  }

  __device__ static void publish_barriers()
  {
    ::cuda::ptx::fence_proxy_async(::cuda::ptx::space_shared);
    if constexpr (Blocks == 1)
    {
      __syncthreads();
    }
    else
    {
      ::cuda::ptx::barrier_cluster_arrive();
      ::cuda::ptx::barrier_cluster_wait();
    }
  }

  __device__ void wait_until_empty(cursor<Stages> place) const
  {
    const wait_label label{"empty", place.stage, "producer", group_.rank(), speaks_for<Producer>()};
    cuda_warp::wait_for_phase(empty_scope{}, &storage_.empty[place.stage], place.lap - 1, label);
    Producer::after_wait();
  }

  __device__ static void signal_empty(barrier_type* empty)
  {
    namespace ptx = ::cuda::ptx;
    if constexpr (Consumer::is_tcgen05 && Blocks == 1)
    {
      ptx::tcgen05_commit(ptx::cta_group_1, empty);
    }
    else if constexpr (Consumer::is_tcgen05)
    {
      ptx::tcgen05_commit_multicast(ptx::cta_group_1, empty, (1u << Blocks) - 1);
    }
    else if constexpr (Blocks == 1)
    {
      ptx::mbarrier_arrive(empty);
    }
    else if constexpr (Consumer::is_async)
    {
      // Its reads have ended, so there is nothing to fence.
      detail::arrive_in_each_block<Blocks>(empty);
    }
    else
    {
      // A release at cluster scope in the arrival itself would also wait for the caller's stores to global memory.
      ptx::fence_sync_restrict(ptx::sem_release, ptx::space_shared, ptx::scope_cluster);
      for (unsigned block = 0; block < Blocks; ++block)
      {
        auto* peer = static_cast<barrier_type*>(__cluster_map_shared_rank(empty, block));
        ptx::mbarrier_arrive(ptx::sem_relaxed, ptx::scope_cluster, ptx::space_cluster, peer);
      }
    }
  }

  pipeline_storage<Stage, Stages, Producer, Consumer, Blocks>& storage_;
  const group<Layout, Shape, Value>& group_;
  cursor<Stages> head_; // to be filled
  cursor<Stages> next_; // to be waited for
  cursor<Stages> tail_; // to be released
  bool is_joined_   = false;
  bool is_acquired_ = false;
};
} // namespace cuda_warp

#endif // CUDA_WARP_PIPELINE_CUH
