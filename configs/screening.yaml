# Run with `make screening`, which installs ASReview in an environment of its own.
title: "Screening: Seek against ASReview's default, on seven systematic reviews"

protocol:
  name: screening
  repeats: 3
  recall: 0.95

datasets: [antihistamines, hypoglycemics, antipsychotics, calcium-blockers, kitchenham, nagtegaal,
           bannach-brown]

methods:
  - Random
  - {name: ASReview, class: "alcs_cdtm.selection.asreview_peer:ASReview"}
  - Seek

metrics: [mean_position, read_for_recall, read_at_stop, recall_at_stop, stop_holds]
