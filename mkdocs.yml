site_name: learnability
site_description: Which annotation scheme do dependency parsers learn better, how surely, and why?
exclude_docs: "*.py*"
use_directory_urls: false

theme:
  name: readthedocs
  highlightjs: false # Pygments does this, so the site makes no outside request.
  navigation_depth: 2
extra_css: [site.css]

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.highlight:
      noclasses: true
  - pymdownx.superfences
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify # The same anchors as on GitHub.
        kwds: { case: lower }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            show_root_heading: true
            show_root_full_path: false
            heading_level: 3
            show_source: false
            show_signature_annotations: true
            separate_signature: true
            merge_init_into_class: true
            show_if_no_docstring: true
            show_bases: false
            show_labels: false
            members_order: source
            extensions: [docs/docstrings.py]
            filters: ["!^_", "!^model_config$"]

nav:
  - Home: index.md
  - Findings: findings.md
  - Tutorial:
      - Compare schemes: tutorial.md
  - Guides:
      - Train on another treebank: transfer.md
      - Find where a parser or scheme loses: error-analysis.md
      - Test a parser: test-a-parser.md
      - Gate a parser in CI: score-gate.md
      - Add your own parser: own-parser.md
      - Audit a treebank: audit.md
      - Check a pull request: pull-requests.md
      - Run long studies: long-studies.md
      - Write up a study: writing-up.md
      - Use Python: python.md
  - Reference:
      - Studies: studies.md
      - Tree transformations: steps.md
      - Reports: reports.md
      - JSON output: json.md
      - Slices: slices.md
      - The evaluator: evaluator.md
      - Input files: inputs.md
      - Downloads: downloads.md
      - Word vectors: vectors.md
      - The synthetic sample: sample.md
      - Built-in parsers: built-in-parsers.md
      - Neural parsers: neural-parsers.md
      - Other parsers: parsers.md
      - Clusters: clusters.md
      - The run folder: run-folder.md
      - Time and memory: performance.md
      - Glossary: glossary.md
      - Python API:
          - learnability.harness: api/harness.md
          - learnability.eval: api/eval.md
          - learnability.data: api/data.md
          - learnability.parsers: api/parsers.md
  - Explanation:
      - How schemes are scored: method.md
      - Statistics: statistics.md
      - How UD becomes SUD: conversion.md
      - How the audit works: audit-method.md
      - Tuora et al. (2021): paper.md
      - Alzetta et al. (2025): parallel-trees.md
      - Development: development.md
