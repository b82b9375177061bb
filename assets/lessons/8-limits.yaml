format: 1
title: Limits and origins
summary: Where it fails, shines and comes from.
cards:
  - title: Two moons
    run: {example: moons, preference: -100, damping: 0.9}
    show: {tab: lessons, highlight: [plot]}
    text: |
      You see two curved bands. The preference is set to give exactly two clusters.
    ask:
      kind: choice
      prompt: "Predict: will each moon be one cluster?"
      options:
        - text: Yes, each point is next to another of its moon
          when: exemplar_of(A) = exemplar_of(L)
          hint: A point is scored against its exemplar, not against its neighbours.
        - text: No, the moons will be cut across
          when: exemplar_of(A) != exemplar_of(L)
      reveal: {iteration: end}
      then: |
        Every point joins its nearest exemplar, so clusters are compact patches. They cannot
        follow a curve.
    claims: [clusters = 2]

  - title: Two rings
    run: {example: rings}
    show: {iteration: end, highlight: [preference, plot]}
    text: |
      One ring around another is worse still. No point of the outer ring is near all the rest of
      it, so it is cut into arcs.

      Try the Preference slider: no price gives you the two rings.

      For shapes like these, use a method that follows chains of neighbours, such as DBSCAN or
      spectral clustering.
    claims: ["exemplar_of(A) != exemplar_of(M)"]

  - title: Good, but not always best
    run: {example: unequal}
    show: {iteration: end, picks: exemplars, explore: beat, highlight: [plot]}
    text: |
      The messages do not promise the highest net similarity. Here they converge on {exemplars},
      which score {net}.

      Click a point to add or remove an exemplar. A swap takes two clicks, and the score drops in
      between.
    ask:
      kind: goal
      prompt: Beat the algorithm.
      goal: [picks_net > net]
      meter: "Your score: {picks_net}."
      hint: One swap is enough. Replace B by another point of its cluster.
      solution: {picks: best}
      then: |
        {picks} score {picks_net}. Finding the very best set is NP-hard: no fast method is known
        that always does it.
    claims: [status = converged, "exemplars = B, P, T, Y and AA", "best_exemplars = C, P, T, Y and AA"]

  - title: Many small clusters
    run: {example: uniform, size: 60, preference: -3}
    show: {iteration: end, explore: medoids, highlight: [panel]}
    text: |
      An older method, **k-medoids**, guesses its exemplars at random and then improves them. It
      is restarted many times, in the hope of a lucky guess.

      With a few clusters, luck comes soon. With {clusters} it is rare: none of the restarts in
      the panel reaches {net}, the score of one run of messages.

      This is where Affinity Propagation shines, as its inventors Frey and Dueck showed in 2007.

      These points are random: you get clusters whether or not there are any.
    claims: [status = converged, net > medoids_net, clusters > 10]

  - title: The cost
    run: {example: uniform, size: 100}
    show: {iteration: 1, tab: matrices, highlight: [panel]}
    text: |
      Every point sends a responsibility to every candidate, itself included, and gets an
      availability back.
    ask:
      kind: number
      prompt: How many messages is that in one iteration, for these {points} points?
      answer: messages
      hide: false
      hint: R and A each have a row and a column for every point.
      then: |
        That is `2 × n²` for n points, so ten times the points cost a hundred times the work and
        memory.

        Thousands of points are fine. A million are not, unless most links are left out.

  - title: Switches and rules
    run: {points: {A: [0], B: [1], C: [3]}, preference: -10, damping: 0.5}
    show: {matrix: S}
    picture: factor-graph
    text: |
      Circle i,k is a switch: “i chooses k”. On, it scores `s(i,k)`.

      Each box is a rule. **Row:** choose exactly once. **Column:** whoever is chosen
      must choose itself.

      This is a **factor graph**. Its best legal setting is the best clustering.

  - title: Belief propagation
    show: {iteration: end, matrix: A+R}
    picture: factor-graph
    text: |
      **Max-sum belief propagation** sends a number along each line: how much better is “on” than
      “off”? To a column’s rule, that is `r`. Coming back, it is `a`.

      Without loops it is exact. This graph is **loopy**, so it can oscillate or miss the best
      answer.
