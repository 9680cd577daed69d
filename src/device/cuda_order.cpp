#include "device/cuda_order.hpp"

namespace ampforge::device::cuda {
namespace {

// Values of CUevent_flags and CUstreamCaptureMode. Source: CUDA Driver API reference.
constexpr unsigned event_without_timing = 2;
constexpr int capture_this_thread = 1;

}  // namespace

Event::Event(Use use) {
  void* event = nullptr;
  call("cuEventCreate", &event, use == Use::timing ? 0U : event_without_timing);
  handle_ = {event, {"cuEventDestroy_v2"}};
}

void Event::record(const Stream& stream) const { call("cuEventRecord", handle_.get(), stream.handle()); }

void Event::hold_back(const Stream& stream) const {
  call("cuStreamWaitEvent", stream.handle(), handle_.get(), 0U);
}

double Event::seconds_since(const Event& earlier) const {
  float milliseconds = 0;
  call("cuEventElapsedTime", &milliseconds, earlier.handle_.get(), handle_.get());
  return 1e-3 * milliseconds;
}

Replay::Replay(const Stream& stream, const std::function<void()>& work) {
  void* recorded = nullptr;
  call("cuStreamBeginCapture_v2", stream.handle(), capture_this_thread);
  try {
    work();
  } catch (...) {
    driver().call("cuStreamEndCapture", stream.handle(), &recorded);
    const Handle discarded(recorded, {"cuGraphDestroy"});
    throw;
  }
  call("cuStreamEndCapture", stream.handle(), &recorded);
  const Handle graph(recorded, {"cuGraphDestroy"});
  void* executable = nullptr;
  call("cuGraphInstantiateWithFlags", &executable, graph.get(), 0ULL);
  handle_ = {executable, {"cuGraphExecDestroy"}};
}

void Replay::launch(const Stream& stream) const { call("cuGraphLaunch", handle_.get(), stream.handle()); }

}  // namespace ampforge::device::cuda
