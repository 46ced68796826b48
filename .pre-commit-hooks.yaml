# Both hooks lint the whole repository, which is quick, so they give the same verdict as CI.
- id: archpolicy-lint
  name: archpolicy lint
  description: Checks CUDA architecture lists. Builds ArchPolicy on first use.
  entry: archpolicy lint
  language: python
  pass_filenames: false

- id: archpolicy-lint-system
  name: archpolicy lint
  description: Checks CUDA architecture lists with the archpolicy on PATH.
  entry: archpolicy lint
  language: system
  pass_filenames: false
