format: 1
title: The one-minute tour
summary: Seven villages choose where their shops go.
focus: true
cards:
  - title: Seven villages
    seconds: 8
    run:
      points: {Ash: [0, 0], Birch: [2, 2], Cedar: [0, 5], Dale: [5, -1], Elm: [9, 4], Fir: [10, 7], Glen: [7, 9]}
      preference: -40
      damping: 0.7
    show: {tab: lessons}
    text: |
      These villages need shops. A shop is costly, and so is a long walk to one.

      Nobody is in charge, so they hold an election.

  - title: A vote
    seconds: 8
    show: {tab: lessons, iteration: 1, phase: responsibility, point: Ash, candidate: Birch}
    text: |
      Ash looks at its options. Birch is much closer than {rival(Ash,Birch)}, the next best.

      So Ash sends Birch a **vote**: the orange arrow.
    claims: ["r(Ash,Birch) > 0"]

  - title: Everyone votes
    seconds: 7
    show: {tab: lessons, iteration: 1, phase: responsibility}
    text: |
      Every village does the same. The clearer its choice, the wider its arrow. A faint arrow is a no.

      Birch gets three votes.
    claims: ["r(Cedar,Birch) > 0", "r(Dale,Birch) > 0", "r(Elm,Birch) < 0"]

  - title: A reply
    seconds: 9
    show: {tab: lessons, iteration: 1, phase: availability, point: Ash, candidate: Birch}
    text: |
      Birch **replies** along the blue arrow: “Cedar and Dale back me too. That is not enough for
      a shop yet, but I am hopeful.”
    claims: ["a(Ash,Birch) < 0"]

  - title: Rings fill
    seconds: 8
    show: {tab: lessons, iteration: 2}
    text: |
      A hopeful reply wins a village more votes in the next round.

      Each **ring** shows the votes a village has, out of those it needs for a shop.
    claims: [clusters_now = 0]

  - title: Round after round
    seconds: 12
    show: {tab: lessons, iteration: 2, play: true}
    text: |
      Votes go out, and replies come back. When a ring closes, that village opens a shop, and its
      voters take its colour.

  - title: That is Affinity Propagation
    seconds: 8
    show: {tab: lessons, iteration: end}
    text: |
      The diamonds get the shops. They are the **exemplars**, and each leads a **cluster**. Nobody
      said how many there should be.

      Drag a village to see the election change, or go on to the lessons.
    claims: [exemplars = Birch and Fir]
