# The printed cells that ours do not match, by cause. `check` fails on any other mismatch, and on
# a cell listed here that matches.

K not printed:
  status: inferred
  cause: >-
    The paper prints no K, and ALCS is very sensitive to it. Ours was set on Table 2 alone. No K
    from 2 to 30 gives the printed MNIC on Ecoli.
  cells:
    mnic:
      ALCS: [ecoli]
    accuracy:
      ALCS: [wine, robot, pendigits]
    f1_macro:
      ALCS: [wine, electrical, pendigits]
    alc_accuracy:
      ALCS: [wine, robot]
    alc_f1_macro:
      ALCS: [robot, electrical]

ALEC's settings:
  status: inferred
  cause: >-
    The paper prints no settings for ALEC. We use the defaults of ALEC's authors, which do not give
    the printed column.
  cells:
    mnic:
      ALEC: [glass, ecoli, jain, r15, aggregation, wine, robot, pendigits]
    accuracy:
      ALEC: [glass, jain, wine, robot]
    f1_macro:
      ALEC: [glass, jain, aggregation, robot, electrical]
    alc_accuracy:
      ALEC: [r15, wine, robot, pendigits]
    alc_f1_macro:
      ALEC: [aggregation, pendigits]

probable misprint:
  status: inferred
  cause: >-
    An F1 of 21.76 is printed beside an accuracy of 74.77, on ten balanced classes.
  cells:
    f1_macro:
      FISTA-LOCP: [pendigits]

FISTA-LOCP's random start:
  status: inferred
  cause: >-
    The published code starts from a random matrix that decides most of the order, so it acts much
    like Random. The printed MNIC has a deviation of 0, as if from one draw.
  cells:
    mnic:
      FISTA-LOCP: [glass, ecoli, jain, r15, aggregation, wine, robot, electrical, pendigits]
    f1_macro:
      FISTA-LOCP: [jain]
    accuracy:
      FISTA-LOCP: [robot, pendigits]
    alc_accuracy:
      FISTA-LOCP: [r15]
    alc_f1_macro:
      FISTA-LOCP: [r15, aggregation, electrical]

row order:
  status: inferred
  cause: >-
    Tied distances go to the lowest row, and our Pendigits has KEEL's row order, not UCI's.
  cells:
    mnic:
      MAED: [pendigits]

MAED's settings:
  status: inferred
  cause: >-
    The paper prints no settings for MAED. We use those of its authors' code and demo. That these
    differ from the paper's is likely, but not shown.
  cells:
    mnic:
      MAED: [ecoli, wine]
    accuracy:
      MAED: [pendigits]
    f1_macro:
      MAED: [pendigits]
    alc_f1_macro:
      MAED: [ecoli, jain, aggregation]
    alc_accuracy:
      MAED: [jain, aggregation]

unexplained:
  status: inferred
  cause: >-
    No cause was found. The difference stays under other seeds, and on R15 under other K.
  cells:
    mnic:
      HSAL: [r15]
    accuracy:
      Random: [wine]
    alc_accuracy:
      ALCS: [r15]
      HSAL: [jain]
    alc_f1_macro:
      ALCS: [r15]
      HSAL: [jain]

random draws:
  status: inferred
  cause: >-
    The method is random, and both our mean and the printed one rest on ten draws. Chance is the
    likely cause, but the paper's seeds and folds are unknown.
  cells:
    mnic:
      HSAL: [wine, robot, pendigits]
    alc_f1_macro:
      HSAL: [ecoli, pendigits]
      Random: [glass, ecoli]
    alc_accuracy:
      HSAL: [electrical, pendigits]
