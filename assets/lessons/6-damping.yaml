format: 1
title: Damping and stopping
summary: Swinging, crawling, and knowing when it is over.
focus: true
cards:
  - title: No damping
    run: {example: line, preference: -20, damping: 0}
    show: {tab: lessons, highlight: [damping]}
    text: |
      **Damping**, written λ, is the share of the old message that is kept:
      `λ × old + (1 − λ) × new`.

      A run has **converged** when its exemplars and its messages have stopped changing. These
      six points converge at λ = 0.5. Now λ is 0.
    ask:
      kind: choice
      prompt: "Predict: what happens?"
      options:
        - text: It converges, only sooner
          when: status = converged
          hint: Everyone reacts in full, at the same moment, to news that is already out of date.
        - text: It never settles
          when: status != converged
      reveal: {iteration: 40, tab: why, phase: responsibility, point: A, candidate: B, highlight: [playback, panel]}
      then: |
        Press **Play** or **Step** and watch `r(A,B)`: a vote, a rejection, a vote. The points
        overreact like two people dodging in a corridor. This is **oscillation**.
    claims:
      - {that: status = converged, run: {damping: 0.5}}
      - {that: status_now = oscillating, iteration: 40}
      - {that: "r(A,B) > 0", iteration: 40}
      - {that: "r(A,B) < 0", iteration: 41}
      - {that: "r(A,B) > 0", iteration: 42}

  - title: Calm it down
    run: {example: groups, damping: 0}
    show: {iteration: end, highlight: [damping, timeline]}
    text: |
      These {points} points do not converge at λ = 0 either.

      The curve under the plot is the largest change of any message in each iteration. In a
      healthy run it falls away.
    ask:
      kind: goal
      prompt: Move the Damping slider until the run converges.
      goal: [status = converged]
      meter: "After {iterations} iterations: {status}."
      hint: Try 0.5.
      solution: {run: {damping: 0.5}}
      then: |
        At λ = {damping} it converges in {iterations} iterations. Keeping part of the old message
        stops the overshooting.

  - title: Too much of a good thing
    run: {damping: 0.95}
    show: {tab: lessons, highlight: [damping]}
    text: |
      At λ = {damping}, a message moves only a twentieth of the way to its new value each time.
    ask:
      kind: choice
      prompt: "Predict: compared with λ = 0.5, this run will…"
      options:
        - text: never converge
          when: status != converged
          hint: Small steps still add up.
        - text: converge, but take far longer
          when: iterations > 200
        - text: converge sooner
          when: iterations < 30
          hint: The steps are ten times smaller.
      reveal: {iteration: end, tab: why, highlight: [status, timeline]}
      then: |
        It crawls for {iterations} iterations to the same exemplars, {exemplars}.

        Damping changes the journey, and only sometimes the destination. Start at 0.7, and raise
        it if the run oscillates.
    claims:
      - status = converged
      - "exemplars = G, K and P"
      - {that: "exemplars = G, K and P", run: {damping: 0.5}}
      - {that: iterations < 60, run: {damping: 0.5}}

  - title: A false finish
    run: {naive_stop: true}
    show: {iteration: end, highlight: [status, plot]}
    text: |
      When is a run over? The **naive rule** stops once the exemplars have stood still for 15
      iterations. The Python library scikit-learn uses it.

      On this slow run, with λ = {damping}, it stops at iteration {iterations} and reports {clusters} clusters.
    ask:
      kind: goal
      prompt: Is that the real answer? Press “Use the careful one”, above the points.
      goal: [clusters = 3]
      hint: The button is in the top right corner of the plot.
      solution: {run: {naive_stop: false}}
      then: |
        There are {clusters} clusters. The messages were still moving, and the third exemplar was on its
        way. The careful rule waits until the messages stand still too.
    claims: [clusters = 2, status = converged]

  - title: A dead heat
    run: {points: {A: [0], B: [1], C: [6], D: [7], E: [9]}, preference: -10, damping: 0.5}
    show: {matrix: S, highlight: [plot]}
    text: |
      A and B form a group of two. Either could stand for the other, for exactly the same score.
      That is a **tie**, and the messages alone cannot settle it.

      So this app makes each point a tiny bit more expensive than the one before it in the table,
      by far too little to see.
    ask:
      kind: point
      prompt: "Predict: which point will stand for B?"
      answer: exemplar_of(B)
      hint: The cheaper of A and B wins.
      reveal: {iteration: end}
      then: |
        The earlier point wins. scikit-learn adds a little random noise instead, so its answer
        depends on luck: mostly A or B, which are equally good, but sometimes a worse one.
    claims: ["exemplar_of(B) = A", "s(A,B) = s(B,A)", net = best_net, status = converged]
