format: 1
title: Exemplars
summary: What the algorithm is trying to find.
focus: true
cards:
  - title: Who stands for whom?
    run: {example: groups}
    show: {iteration: end, tab: lessons, highlight: [plot]}
    text: |
      To **cluster** is to sort things into groups of like things.

      Affinity Propagation lets one member of each group stand for the rest. That member is the
      **exemplar**, drawn as a diamond.

      Here it found {clusters} exemplars among {points} points. Nobody told it how many to look
      for. These lessons show how it does that.

      A purple frame marks where to look.
    claims: [clusters = 3]

  - title: Similarity
    run: {example: line, preference: -20, damping: 0.5}
    show: {tab: lessons, highlight: [plot]}
    text: |
      Six points lie on a line: A to F, at 0, 1, 3, 7, 8 and 10.

      The **similarity** `s(i,k)` says how well point k would stand for point i. We use minus the
      squared distance, so closer to zero is better.

      A and C are 3 apart, so `s(A,C) = {s(A,C)}`.
    claims: ["s(A,C) = -9", "s(A,B) = -1", "s(A,D) = -49", "s(A,E) = -64", "s(A,F) = -100"]
    ask:
      kind: number
      prompt: What is `s(C,D)`?
      answer: s(C,D)
      hint: C is at 3 and D is at 7. Square the distance, then make it negative.
      reveal: {tab: matrices, matrix: S, highlight: [panel]}
      then: |
        The table S holds every similarity: find row C, column D. The algorithm sees only this
        table, never the picture.

  - title: An exemplar has a price
    show: {picks: [C], matrix: S, highlight: [panel]}
    text: |
      A clustering has a score, the **net similarity**. Each point adds its similarity to its
      exemplar.

      An exemplar adds the **preference** instead: here {preference}, on the diagonal of table S. Without
      that price, every point would stand for itself.
    ask:
      kind: number
      prompt: Say C is the only exemplar. What is the net similarity?
      answer: picks_net
      hint: Add up column C of the table, including C’s own cell.
      reveal: {highlight: [caption]}
      then: |
        C costs {picks_price} and the other five add {picks_similarity}. Closer to zero is better.

  - title: Pick your own
    show: {picks: [], matrix: S, highlight: [plot, caption]}
    text: |
      Click a point to make it an exemplar, and again to undo that. The others join the most
      similar exemplar.
    ask:
      kind: goal
      prompt: Reach the best possible net similarity, {best_net}.
      goal: [picks_net = best_net]
      meter: "Your exemplars: {picks}. Their score: {picks_net}."
      hint: Take one from each group, and choose the one in its middle.
      solution: {picks: best}
      then: |
        {picks} cost {picks_price}, and the other points add {picks_similarity}.

        You chose which points and also how many. The price settled both.

  - title: Let the points decide
    show: {tab: lessons, highlight: [playback]}
    text: |
      Trying every set of exemplars is hopeless: each extra point doubles the number of sets.

      Instead, the points send each other numbers, called **messages**, round after round. One
      round is an **iteration**. A point’s ring fills as it wins votes.
    ask:
      kind: point
      prompt: Press Play and watch. Which point ends up standing for F?
      answer: exemplar_of(F)
      hide: false
      hint: Press Play or End, then look for the diamond in F’s colour.
      reveal: {iteration: end, highlight: [plot]}
      then: |
        The messages found {exemplars}, the best answer, with no number of clusters given.

        The next two lessons take the two kinds of message in turn.
    claims: [net = best_net]
