// Makes an allocation fail on purpose.
#pragma once

namespace test {

// While one exists, the calling thread's allocation number `count`, from 0, fails: that of an object, or of a block of
// host or GPU memory. So do all later blocks, because the library tries again with its cache emptied.
class FailingAllocation {
 public:
  explicit FailingAllocation(long count);
  ~FailingAllocation();
  FailingAllocation(const FailingAllocation&) = delete;
  FailingAllocation& operator=(const FailingAllocation&) = delete;

  bool has_failed() const;
};

}  // namespace test
