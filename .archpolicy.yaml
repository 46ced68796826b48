# The tests hold lists that are wrong on purpose.
exclude:
  - /tests/
