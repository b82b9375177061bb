format: 1
title: Preference
summary: The price sets the number of clusters.
focus: true
cards:
  - title: A bargain
    run: {example: line, preference: -0.5, damping: 0.5}
    show: {matrix: S, highlight: [preference]}
    text: |
      Back to the six points. An exemplar now adds only {preference} to the score.

      The two closest points have a similarity of {s(A,B)}.
    ask:
      kind: number
      prompt: "Predict: how many clusters will there be?"
      answer: clusters
      hint: For each point, which is cheaper, joining its nearest neighbour or standing alone?
      reveal: {iteration: end, highlight: [plot]}
      then: |
        Standing alone is cheaper than joining anyone, so every point is its own exemplar.
    claims: [clusters = points]

  - title: A steep price
    run: {preference: -200}
    show: {matrix: S, highlight: [preference]}
    text: |
      At a preference of −20 there were two clusters, around B and E. Now it is {preference}.
    ask:
      kind: number
      prompt: "Predict: how many clusters?"
      answer: clusters
      hint: Add up column C without C’s own cell. That is the most a second exemplar could save.
      reveal: {iteration: end, highlight: [plot]}
      then: |
        A second exemplar would cost more than it saves, so everyone joins {exemplars}.

        Six clusters, two, one: the same points, and only the price changed.
    claims:
      - clusters = 1
      - net = best_net
      - {that: exemplars = B and E, run: {preference: -20}}
      - {that: clusters = 6, run: {preference: -0.5}}

  - title: Turn the dial
    run: {example: groups}
    show: {iteration: end, highlight: [preference]}
    text: |
      The usual starting price is the **median**, the middle value of the similarities between
      points. Here it gives {clusters} clusters.

      A lower preference is a steeper price. Taller bars above the slider mean more clusters; striped
      ones never settle.
    ask:
      kind: goal
      prompt: Move the Preference slider until there are exactly two clusters.
      goal: [clusters = 2, status = converged]
      meter: "Clusters now: {clusters}."
      hint: Fewer clusters need a steeper price. Drag to the left, or type a number such as −150.
      solution: {run: {preference: -150}}
      then: |
        {preference} is one of many preferences that work.

        You never give the number of clusters, but you do still choose: through the price.
    claims: [clusters = 3]

  - title: Change the units
    run: {example: line, scale: 10, preference: -20, damping: 0.5}
    show: {matrix: S, highlight: [plot]}
    text: |
      These are the six points again, measured in millimetres instead of centimetres. Every
      distance is 10 times as large.

      The preference is still {preference}, which gave two clusters before.
    ask:
      kind: number
      prompt: "Predict: how many clusters now?"
      answer: clusters
      hint: The closest two points now have a similarity of {s(A,B)}. Compare that with the price.
      reveal: {iteration: end}
      then: |
        The picture is the same, but the answer is not. A preference means something only next
        to the similarities.
    claims: [clusters = points, {that: clusters = 2, run: {scale: 1}}]

  - title: Get them back
    show: {iteration: end, matrix: S, highlight: [preference]}
    text: |
      Distances grew 10 times. Similarities are **squared** distances.
    ask:
      kind: goal
      prompt: Type a preference that brings back the exemplars B and E.
      goal: [exemplars = B and E]
      meter: "Exemplars now: {exemplars}."
      hint: The similarities grew 10 × 10 times. Do the same to −20.
      solution: {run: {preference: -2000}}
      then: |
        Similarities grew 100 times, so −2000 repeats the old run exactly, and values near it
        give the same clusters.

        The median rescales by itself, which is why it is the default.
    claims:
      - {that: exemplars = B and E, run: {preference: -2000}}
      - {that: exemplars = B and E, run: {preference: median}}
      - {that: exemplars = B and E, run: {preference: median, scale: 1}}
