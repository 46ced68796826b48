# These hold lists that are wrong on purpose.
exclude:
  - /tests/
  - /bench/
  - /examples/rejected_list/
