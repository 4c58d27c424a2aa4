# The printed cells that ours do not match, by cause. `check` fails on any other mismatch, and on
# a cell listed here that matches. A cause is tested, inferred, or open where none was found. The
# tests are those of alcs_seeds.yaml, unless the cause names another.

seed noise:
  status: tested
  cause: >-
    The printed mean lies in the 95% prediction interval of our means over 20 seeds.
  cells:
    mnic:
      HSAL: [wine, robot, pendigits]
    accuracy:
      FISTA-LOCP: [robot, pendigits]
    f1_macro:
      FISTA-LOCP: [jain]
    alc_accuracy:
      HSAL: [pendigits]
    alc_f1_macro:
      Random: [glass]
      HSAL: [pendigits]
      FISTA-LOCP: [electrical]
      ALCS: [robot]

FISTA-LOCP's one draw:
  status: tested
  cause: >-
    The published code starts from a random matrix that decides most of the order, yet the printed
    MNIC has a deviation of 0, as if from one draw. Eight of the nine lie in the middle 95% of our
    200 single draws. Aggregation's 10 is met or beaten by 3 of them.
  cells:
    mnic:
      FISTA-LOCP: [glass, ecoli, jain, r15, aggregation, wine, robot, electrical, pendigits]

row order:
  status: tested
  cause: >-
    Tied distances go to the lowest row, and our Pendigits has KEEL's row order, not UCI's. Six of
    eight shuffles of its rows give the printed 72.
  cells:
    mnic:
      MAED: [pendigits]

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
      ALCS: [electrical]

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
  status: open
  cause: >-
    No cause was found. The difference is not seed noise, and ALCS's on R15 stays under other K.
  cells:
    mnic:
      HSAL: [r15]
    accuracy:
      Random: [wine]
    alc_accuracy:
      ALCS: [r15]
      HSAL: [jain, electrical]
      FISTA-LOCP: [r15]
    alc_f1_macro:
      Random: [ecoli]
      ALCS: [r15]
      HSAL: [jain, ecoli]
      FISTA-LOCP: [r15, aggregation]
