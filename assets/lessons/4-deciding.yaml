format: 1
title: Deciding
summary: From two messages to a choice.
cards:
  - title: Add the two messages
    run: {example: line, preference: -20, damping: 0.5}
    show: {iteration: 1, point: C, highlight: [panel]}
    text: |
      After each iteration, a point adds `a + r` for every candidate: “how available are you?”
      plus “how well do you suit me?”

      The candidate with the highest total is its **choice**. That is all that `argmax` means.
    ask:
      kind: point
      prompt: Whom does C choose?
      answer: choice(C)
      hint: Add the two numbers in each row. The highest total may still be negative.
      another: true
      then: |
        No other total is as high. A point that chooses **itself** is an exemplar; C did not.
    claims: ["choice(C) != C"]

  - title: After you. No, after you.
    show: {iteration: 1, point: B, highlight: [panel]}
    text: |
      A and C both chose B. Now it is B’s turn.
    ask:
      kind: point
      prompt: Whom does B choose?
      answer: choice(B)
      hint: Add `a` and `r` in each row, B’s own row included.
      reveal: {highlight: [status, plot]}
      then: |
        A chose B, and B chose {choice(B)}. Nobody chose itself, so after one iteration there are
        no exemplars and no clusters.
    claims: ["choice(A) = B", "choice(C) = B", clusters_now = 0]

  - title: Why nobody, at first?
    show: {iteration: 1, point: B, highlight: [panel]}
    text: |
      Look at B’s own row. `r(B,B) = {r(B,B)}` is its own case, which carries the price.
      `a(B,B) = {a(B,B)}` comes from its votes.
    ask:
      kind: choice
      prompt: Why is B not an exemplar yet?
      hide: false
      options:
        - text: Nobody voted for it
          when: a(B,B) = 0
          hint: "Without votes, `a(B,B)` would be zero."
        - text: With so few votes, joining A still totals more
          when: total(B,B) < total(B,A)
        - text: Its own case is too strong
          when: r(B,B) > 0
          hint: Its own case, `r(B,B)`, is negative.
      reveal: {iteration: 2}
      then: |
        The price is felt at once, but support builds up round by round.

        The panel now shows iteration 2. B’s own total is still negative, but it is the highest
        that B has, so B chooses itself.
    claims:
      - "choice(B) = A"
      - {that: "total(B,B) < 0", iteration: 2}
      - {that: "choice(B) = B", iteration: 2}

  - title: Watch an election
    run: {example: groups}
    show: {highlight: [playback, status]}
    text: |
      Here are {points} points. Press **Step** again and again. Every iteration has three parts:
      responsibilities, availabilities, choices.

      **Slow motion**, under the plot, shows them one at a time.
    ask:
      kind: number
      prompt: At which iteration does the first exemplar appear?
      answer: first_exemplar
      hide: false
      hint: Press Step until a diamond appears, and read the iteration at the top.
      reveal: {iteration: end, highlight: [panel]}
      then: |
        A candidate that gets ahead becomes more available, which wins it more votes, which makes
        it more available still.

        This is the end of the run. The bands in the panel show when {exemplars} took office.
    claims: [first_exemplar > 1, first_exemplar < 13, clusters < 7]

  - title: Reading the clusters
    show: {iteration: end, tab: matrices, highlight: [panel]}
    text: |
      These tables hold everything that the algorithm knows. Each row is a point, and each column
      a candidate.

      In **A + R**, every row now has one positive cell, in green: that point’s choice. They line up in
      {clusters} columns, the exemplars. The points that share a column are a cluster.

      Press **Reset** and then **Play** to watch the columns form.
    claims: [status = converged]
