title: "ALCS paper, Table 1: the nine datasets"
datasets: [glass, ecoli, jain, r15, aggregation, wine, robot, electrical, pendigits]
tables: [datasets]
published: alcs
