#pragma once

#include <memory>
#include <new>

namespace earshot {

/// Zeroed floats that begin on a cache line, so that no vector straddles two.
class AlignedFloats {
 public:
  explicit AlignedFloats(std::size_t count)
      : values_{static_cast<float*>(::operator new(count * sizeof(float), line))} {
    std::uninitialized_value_construct_n(values_.get(), count);
  }

  [[nodiscard]] float* data() const { return values_.get(); }

 private:
  static constexpr std::align_val_t line{64};
  struct Free {
    void operator()(float* values) const { ::operator delete(values, line); }
  };

  std::unique_ptr<float, Free> values_;
};

}  // namespace earshot
