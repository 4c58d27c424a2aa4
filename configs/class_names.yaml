title: "What the names of the classes are worth, with random and with chosen labels"

protocol:
  name: active_learning
  budgets: [0, 25, 100, 200, 400] # with 0 labels, the names stand alone
  test_size: 0.3
  repeats: 3
  max_rows: 4000
  max_test_rows: 3000

datasets:
  - banking77-tail
  - {name: "banking77-tail, names", builtin: banking77-tail, class_names: true}
  - {name: "banking77-tail, shuffled names", builtin: banking77-tail, class_names: shuffled}
  - {name: "banking77-tail, codes", builtin: banking77-tail, class_names: codes}
  - banking77
  - {name: "banking77, names", builtin: banking77, class_names: true}
  - sms-spam
  - {name: "sms-spam, names", builtin: sms-spam, class_names: true}
  - nagtegaal
  - name: "nagtegaal, names"
    builtin: nagtegaal
    class_names: {"0": "irrelevant", "1": "relevant"} # descriptions, as its labels are codes

methods: [Random, DoubtCover]
control: DoubtCover
metrics: [balanced_accuracy]
figures: [curves]
