format: 1
title: Build it
summary: Write one iteration in Python.
focus: true
cards:
  - title: Write the responsibilities
    run:
      points: {Ash: [0, 0], Birch: [2, 2], Cedar: [0, 5], Dale: [5, -1], Elm: [9, 4], Fir: [10, 7], Glen: [7, 9]}
      preference: -40
    show: {tab: lessons}
    editor: true
    text: |
      Your goal: `r(i,k) = s(i,k) − max over k′≠k of [a(i,k′) + s(i,k′)]`

      Row `i` is the point and column `k` the candidate. Hint: np.delete(offers, k) leaves one offer out.

  - title: Add the availabilities
    show: {tab: lessons}
    editor: true
    text: |
      Your goal: `a(i,k) = min(0, r(k,k) + Σ over i′≠i,k of max(0, r(i′,k)))`

      On the diagonal, `a(k,k) = Σ over i′≠k of max(0, r(i′,k))`. Both use the new, damped R.

  - title: Now break it
    run: {example: groups, size: 15, seed: 1}
    show: {tab: lessons}
    editor: true
    text: |
      The correct messages find {clusters} clusters here. Once yours do, put a mistake in on purpose:
      let a point’s own vote count, or swap the damping’s weights.

      Wrong messages often still give the right clusters. That is why the check compares messages.
    claims: [exemplars = best_exemplars]
