# `make docs` copies the manual, and the files that it links to, into build/pages and builds from there.
site_name: alcs-cdtm
docs_dir: build/pages
site_dir: build/site
strict: true
theme: {name: readthedocs, highlightjs: false} # highlighting would load a script from the internet
extra_css: [docs/site.css]
validation:
  anchors: warn
  absolute_links: warn
  unrecognized_links: warn
  omitted_files: warn
not_in_nav: /results/tables/

nav:
  - README.md
  - Contents: docs/README.md
  - Guide:
      - docs/guide/label-and-predict.md
      - docs/guide/name-the-classes.md
      - docs/guide/keep-a-model-in-use.md
      - docs/guide/screen-references.md
      - docs/guide/reproduce-the-papers.md
      - docs/guide/test-your-method.md
      - docs/guide/test-a-strategy.md
      - docs/guide/pitfalls.md
  - Reference:
      - docs/reference/glossary.md
      - docs/reference/commands.md
      - docs/reference/labelling.md
      - docs/reference/labelling-page.md
      - docs/reference/screening.md
      - docs/reference/predicting.md
      - docs/reference/files.md
      - docs/reference/texts-and-pictures.md
      - docs/reference/stored-formats.md
      - docs/reference/from-python.md
      - docs/reference/python-names.md
      - docs/reference/experiments.md
      - docs/reference/config-keys.md
      - docs/reference/statistics.md
      - docs/reference/paper-output.md
      - docs/reference/datasets.md
      - docs/reference/development.md
  - Methods:
      - docs/methods/choosing.md
      - docs/methods/doubt-cover.md
      - docs/methods/balanced-cover.md
      - docs/methods/seek.md
      - docs/methods/alcs.md
      - docs/methods/baselines.md
      - docs/methods/balanced-blend.md
      - docs/methods/class-names.md
      - docs/methods/thresholds.md
      - docs/methods/audit.md
      - docs/methods/later-data.md
  - Results:
      - docs/results/papers.md
      - results/README.md
      - docs/results/ntu.md
      - docs/results/real-data.md
      - docs/results/texts.md
      - docs/results/screening.md
      - docs/results/trust.md
      - docs/results/other-methods.md
      - docs/results/performance.md
