# Every key of 0.1.0.
gpus: [a100, h100, "RTX 5090"]
closed: true
min: 7.5
platform: x86_64
driver: 570
cuda: 12.8
exclude:
  - third_party/
allow:
  - jit-only
  - paths: [legacy.sh]
    rules: [uncovered-gpu]
