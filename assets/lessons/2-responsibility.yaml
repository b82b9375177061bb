format: 1
title: Responsibility
summary: "The first message: “you suit me”."
edition: 1
focus: true
cards:
  - title: Better than my next option?
    run:
      points: {Ash: [0, 0], Birch: [2, 2], Cedar: [0, 5], Dale: [5, -1], Elm: [9, 4], Fir: [10, 7], Glen: [7, 9]}
      preference: -40
      damping: 0
    show: {iteration: 1, phase: responsibility, point: Ash, candidate: Birch, highlight: [panel], omit: [formula, availability]}
    text: |
      Any point might become an exemplar, so every point is a **candidate**.

      Ash tells Birch how much better Birch is than Ash’s best other option, the **rival**. That is
      the **responsibility** `r` (an orange arrow).

      Birch’s bar is {s(Ash,Birch)} and {rival(Ash,Birch)}’s is {rival_offer(Ash,Birch)}, so Ash sends the gap:
      {r(Ash,Birch)}.

      A positive responsibility is a **vote**.
    claims: ["r(Ash,Birch) > 0", "r(Ash,Birch) = raw_r(Ash,Birch)"]

  - title: Change a vote
    show: {iteration: 1, phase: responsibility, point: Dale, candidate: Elm, highlight: [plot], omit: [formula, availability]}
    text: |
      Dale is rating Elm. Its rival, {rival(Dale,Elm)}, is much closer, so the gap is negative: no vote.
    ask:
      kind: goal
      prompt: Drag Dale until it votes for Elm. Watch the gap.
      goal: ["r(Dale,Elm) > 0"]
      meter: "The gap is {r(Dale,Elm)}, and the rival is {rival(Dale,Elm)}."
      hint: Elm has to be closer to Dale than any other village is.
      solution: {move: {Dale: [8, 2]}}
      then: |
        Elm now beats Dale’s next best option by {r(Dale,Elm)}. Only a point’s favourite gets a vote.
    claims: ["r(Dale,Elm) < 0"]

  - title: Your turn
    run: {example: line, preference: -20, damping: 0}
    show: {iteration: 1, phase: responsibility, point: C, candidate: A, highlight: [panel], omit: [formula, availability]}
    text: |
      Back to the six points on a line. C is rating A.

      Take the candidate’s similarity, and subtract the best rival’s.
    ask:
      kind: number
      prompt: What is `r(C,A)`?
      answer: raw_r(C,A)
      hint: Start from {s(C,A)} in row A. Subtract the best value in any other row.
      another: true
      then: |
        `{s(C,A)} − {rival_offer(C,A)} = {raw_r(C,A)}`

        It is negative because C would rather have {rival(C,A)}.
    claims: ["raw_r(C,A) < 0", "rival(C,A) != C"]

  - title: A rival close to home
    show: {iteration: 1, phase: responsibility, point: C, candidate: B, highlight: [preference], omit: [formula, availability]}
    text: |
      One of C’s options is to be an exemplar itself. That costs the preference: see the bar of
      “C itself”.
    ask:
      kind: goal
      prompt: Move the preference until C stops voting for B.
      goal: ["raw_r(C,B) < 0"]
      meter: "The gap is {raw_r(C,B)}, and the rival is {rival(C,B)}."
      hint: Make it cheaper to stand alone, by moving the slider to the right.
      solution: {run: {preference: -3}}
      then: |
        The best rival is now C itself. This is how the preference enters the messages: the cheaper
        it is to stand alone, the weaker a point’s vote for anyone else.

  - title: Change slowly
    run: {damping: 0.5}
    show: {iteration: 1, phase: responsibility, point: B, candidate: B, highlight: [damping, panel], omit: [formula, availability]}
    text: |
      A new value does not simply replace the old one. They are mixed, which is called
      **damping**. At damping {damping}, the message becomes half old and half new.

      B also rates itself, by the same rule, with the preference as `s(B,B)`. The result,
      `r(B,B)`, is B’s **own case** for being an exemplar.
    ask:
      kind: number
      prompt: The old value is {old_r(B,B)}. What is `r(B,B)` after damping?
      answer: r(B,B)
      hint: Start from B’s own row, subtract the best rival, then average with the old value.
      another: true
      then: |
        `{s(B,B)} − {rival_offer(B,B)} = {raw_r(B,B)}`, and half of that is {r(B,B)}.

        On its own, B would rather join {rival(B,B)}. It will need votes.
    claims: [damping = 0.5, "r(B,B) < 0", "old_r(B,B) = 0"]

  - title: The whole rule
    show: {iteration: 2, phase: responsibility, point: C, candidate: B, highlight: [panel]}
    text: |
      One iteration later, the candidates have replied with their **availability**, `a`. A negative
      one warns: “I may not become an exemplar.”

      So a rival’s bar grows by its `a`, in blue. The candidate itself still counts with `s` alone.
    ask:
      kind: choice
      prompt: After damping, C’s vote for B was {old_r(C,B)}. What happens to it?
      options:
        - text: It grows
          when: r(C,B) > old_r(C,B)
        - text: It shrinks
          when: r(C,B) < old_r(C,B)
          hint: The rivals’ bars got longer, and B’s did not.
      then: |
        The rivals look less available, so the gap is wider, and the vote grows to {r(C,B)}. The
        formula at the top of the panel says all this in one line.
    claims: ["old_r(C,B) > 0", "rival(C,B) != C"]
