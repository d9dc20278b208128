#pragma once

#include <Eigen/Core>
#include <deque>
#include <vector>

namespace earshot::sofa {

/// Moves `x` downhill by L-BFGS. `loss(x, gradient)` returns the loss, and sets its gradient.
template <class Loss>
void minimise(const Loss& loss, Eigen::VectorXf& x, int evaluations) {
  struct Step {
    Eigen::VectorXf move, gradient_change;
    float curvature = 0;
  };
  constexpr std::size_t remembered = 6;
  std::deque<Step> steps;
  Eigen::VectorXf gradient(x.size());
  Eigen::VectorXf next_gradient(x.size());
  double value = loss(x, gradient);
  float scale = 0.01F;
  while (evaluations > 0) {
    Eigen::VectorXf move = -gradient;
    std::vector<float> shares(steps.size());
    for (std::size_t i = steps.size(); i-- > 0;) {
      shares[i] = steps[i].move.dot(move) / steps[i].curvature;
      move -= shares[i] * steps[i].gradient_change;
    }
    move *= scale;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      move += (shares[i] - steps[i].gradient_change.dot(move) / steps[i].curvature) * steps[i].move;
    }

    double next_value = loss(x + move, next_gradient);
    for (--evaluations; !(next_value < value); --evaluations) {
      if (evaluations == 0) return;
      move /= 4;
      next_value = loss(x + move, next_gradient);
    }
    x += move;
    Step step{move, next_gradient - gradient};
    step.curvature = step.move.dot(step.gradient_change);
    if (step.curvature > 0) {
      scale = step.curvature / step.gradient_change.squaredNorm();
      steps.push_back(std::move(step));
      if (steps.size() > remembered) steps.pop_front();
    }
    value = next_value;
    gradient.swap(next_gradient);
  }
}

}  // namespace earshot::sofa
