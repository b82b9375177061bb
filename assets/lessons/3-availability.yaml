format: 1
title: Availability
summary: "The reply: “others back me”."
edition: 1
focus: true
cards:
  - title: The candidate replies
    run:
      points: {Ash: [0, 0], Birch: [2, 2], Cedar: [0, 5], Dale: [5, -1], Elm: [9, 4], Fir: [10, 7], Glen: [7, 9]}
      preference: -40
      damping: 0
    show: {iteration: 1, phase: availability, point: Ash, candidate: Birch, highlight: [panel], omit: [formula]}
    text: |
      Choosing Birch helps Ash only if Birch really becomes an exemplar. So Birch reports on its
      campaign. That is the **availability** `a` (a dashed blue arrow).

      Birch’s own case, {r(Birch,Birch)}, is a debt. The **other** points’ votes pay off {support(Ash,Birch)} of
      it, which leaves {a(Ash,Birch)}.

      Ash’s own vote is left out, or Ash would hear its own opinion back as news.
    claims: ["uncapped(Ash,Birch) < 0", "a(Ash,Birch) = raw_a(Ash,Birch)"]

  - title: Your turn
    run: {example: line, preference: -20, damping: 0.5}
    show: {iteration: 1, phase: availability, point: F, candidate: E, highlight: [panel]}
    text: |
      Now E replies to F. The panel lists E’s own case, and the responsibility that each point
      sent to E, after damping.

      Only a positive one is a vote. In the formula, `max(0, …)` drops the others, and `Σ` adds up
      what is left.
    ask:
      kind: number
      prompt: What is `a(F,E)`, before damping?
      answer: raw_a(F,E)
      hint: Start from {r(E,E)}. Add the positive values, except the one from F.
      another: true
      then: |
        `{r(E,E)} + {support(F,E)} = {raw_a(F,E)}`

        E is saying: “Without you, I am still short of being an exemplar.”
    claims: ["r(F,E) > 0", "support(F,E) > 0", "uncapped(F,E) < 0"]

  - title: No votes against
    show: {iteration: 1, phase: availability, point: A, candidate: B, highlight: [panel]}
    text: |
      F is far from B, and sent it `r(F,B) = {r(F,B)}`. B ignores that.
    ask:
      kind: choice
      prompt: Why do only positive responsibilities count?
      hide: false
      options:
        - text: A point that dislikes B just joins someone else
          right: true
        - text: Negative ones are too small to matter
          hint: Look at them. They are far larger than the votes.
        - text: They are subtracted in a later step
          hint: They never are. Does F lose anything if B becomes an exemplar?
      then: |
        An exemplar has to suit some points, not all of them. If distant points could vote
        against it, no group could elect anyone.
    claims: ["r(F,B) < -10", "r(E,B) < -10", "r(D,B) < -10"]

  - title: The cap
    run:
      points: {Ash: [0, 0], Birch: [2, 2], Cedar: [0, 5], Dale: [5, -1], Elm: [9, 4], Fir: [10, 7], Glen: [7, 9]}
      preference: -70
      damping: 0
    show: {iteration: 1, phase: availability, point: Elm, candidate: Birch, highlight: [preference]}
    text: |
      Now Birch replies to Elm. Its debt comes from the preference. Make exemplars cheaper, and its votes go further.
      But if they are too cheap, its voters would rather lead than vote.
    ask:
      kind: goal
      prompt: Move the preference until the votes more than pay the debt.
      goal: ["uncapped(Elm,Birch) > 0"]
      meter: "Own case plus votes: {uncapped(Elm,Birch)}."
      hint: Move the slider a little to the right.
      solution: {run: {preference: -40}}
      then: |
        The sum is {uncapped(Elm,Birch)}, but the reply is **capped** at zero: that is `min(0, …)`.

        Zero is the best reply there is: “I will be an exemplar with or without you.”

  - title: Why stop at zero?
    run: {example: line, preference: -20, damping: 0.5}
    show: {iteration: 3, phase: availability, point: D, candidate: B, highlight: [plot]}
    text: |
      D judges each option by `a + s`. Suppose that B could pass on all of its spare support,
      and had a thousand voters.
    ask:
      kind: choice
      prompt: What would go wrong?
      hide: false
      options:
        - text: B would stop being an exemplar
          hint: More support can only help B. Think about what D would do.
        - text: Nothing, it would only be faster
          hint: Compare B’s `a + s` with E’s, if B’s `a` were in the thousands.
        - text: B would attract D, though E suits D better
          right: true
      then: |
        Availability is the part of B’s price that is still unpaid. Once others have paid it all,
        joining B is free, but never better than free. From there on, similarity alone decides.
    claims: ["s(D,E) > s(D,B)"]

  - title: A note to self
    show: {iteration: 2, phase: availability, point: B, candidate: B, highlight: [panel]}
    text: |
      A candidate also tells itself how much support it has. `a(B,B)` is just the sum of its
      votes, with no own case and no cap.

      It is what fills B’s **ring**.

      You now know every message that the algorithm sends.
    claims: ["raw_a(B,B) > 0"]
