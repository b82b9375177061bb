format: 1
title: Beyond geometry
summary: Pictures, sentences, genes and journeys.
focus: true
cards:
  - title: Pictures
    run: {example: digits}
    show: {iteration: end, tab: data, highlight: [panel]}
    text: |
      The algorithm needs only a table of similarities, so it can cluster anything that you can
      compare. These are {points} handwritten digits, compared pixel by pixel.

      The framed picture at the head of each cluster is its exemplar: a real digit that someone
      wrote, not a blurred average.

      The plot is only a flat sketch of these data. The messages never use it.
    claims: [clusters = 4]

  - title: Sentences
    run: {example: sentences}
    show: {iteration: end, tab: data, highlight: [preference, panel]}
    text: |
      There is no average of two sentences, but there is a similarity: `s(i,k)` is minus the
      number of i’s words that k lacks.

      The exemplars cover the other sentences best, so they read as a summary: {clusters}
      sentences out of {points}.
    ask:
      kind: goal
      prompt: Move the Preference slider to get a summary of four to eight sentences.
      goal: [clusters >= 4, clusters <= 8]
      meter: "Sentences now: {clusters}."
      hint: Make exemplars cheaper. Move the preference towards zero, to about −2.5.
      solution: {run: {preference: -2.5}}
      then: |
        Here the preference is the price of one more sentence, counted in words.

  - title: Genes
    run: {example: genes, similarity: sqeuclidean}
    show: {iteration: end, tab: data, highlight: [similarity]}
    text: |
      Each of these {points} simulated genes has a curve: how active it is through one day. They
      follow four rhythms, but some genes are far more active than others.

      Squared distance compares the heights of two curves, so it splits a rhythm into faint and strong.
      **Correlation** compares their shapes.
    ask:
      kind: goal
      prompt: In the Data tab, choose a similarity that finds the four rhythms.
      goal:
        - clusters = 4
        - exemplar_of(A) = exemplar_of(J)
        - exemplar_of(K) = exemplar_of(T)
        - exemplar_of(U) = exemplar_of(AD)
        - exemplar_of(AE) = exemplar_of(AN)
      meter: "Clusters now: {clusters}."
      hint: Open the Similarity menu in the Data tab.
      solution: {run: {similarity: correlation}}
      then: |
        The panel now shows the {clusters} rhythms. Choosing the similarity is
        how you say what “alike” means.
    claims: [clusters != 4]

  - title: One-way journeys
    run: {example: travel}
    show: {matrix: S, highlight: [panel]}
    text: |
      Some villages want meeting places. `s(i,k)` is minus the minutes by bicycle from i to k.
      A black cell is a trip that cannot be made.

      `s(Wellfoot,Highcairn) = {s(Wellfoot,Highcairn)}`
      `s(Highcairn,Wellfoot) = {s(Highcairn,Wellfoot)}`
    ask:
      kind: choice
      prompt: If one must host the other, which is the better exemplar?
      options:
        - text: Wellfoot, down the hill
          when: s(Highcairn,Wellfoot) > s(Wellfoot,Highcairn)
        - text: Highcairn, up the hill
          when: s(Wellfoot,Highcairn) > s(Highcairn,Wellfoot)
          hint: The second name in `s(i,k)` is the host. Which number is closer to zero?
      reveal: {iteration: end, highlight: [plot]}
      then: |
        Similarities need not be the same both ways, and some can be missing. For all {points}
        villages, the messages choose {exemplars}.

  - title: What you already know
    show: {iteration: end, point: Millrace, tab: data, highlight: [own-preference]}
    text: |
      Each point can have a preference of its own. That is how you bring in what you know.

      Millrace already has a village hall, so meeting there should cost less. Raising its
      preference towards zero makes it cheaper.
    ask:
      kind: goal
      prompt: In the Data tab, press Raise until Millrace is an exemplar.
      goal: ["exemplar_of(Millrace) = Millrace"]
      meter: Millrace now meets at {exemplar_of(Millrace)}.
      hint: Raise is in the Data tab, under “One point’s preference”. Millrace must be selected.
      solution: {run: {own_preferences: {Millrace: -5}}}
      then: |
        The meeting places are now {exemplars}. **Force** and **Forbid** turn such a nudge into
        an order.

  - title: Why not k-means?
    run: {example: unequal}
    show: {iteration: end, explore: kmeans, highlight: [panel]}
    text: |
      **k-means** is told how many clusters to make. It guesses {clusters} centres (×), then moves each
      to the average of its nearest points, again and again.

      Luck matters: its squared distances add up to {kmeans_best} from the best start, and to
      {kmeans_worst} from the worst. The messages need no luck.
    claims: [kmeans_worst > kmeans_best]
    ask:
      kind: choice
      prompt: Which of this lesson’s data have no average, and so no k-means?
      hide: false
      options:
        - text: The pictures and the genes
          hint: Each is a row of numbers, and rows can be averaged.
        - text: The sentences and the journeys
          right: true
      then: |
        They came as a table of similarities, with no coordinates to average. An exemplar is one of
        the points, so it needs none.
