# Every key of 0.2.0.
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
lists:
  - paths: [ci/wheel.sh]
    cuda: [12.8, 13.0]
  - variables: [MY_GPUS]
    dialect: cmake
  - paths: [robot/]
    platform: aarch64
    gpus: [orin]
    closed: true
    min: 8.7
    driver: 570
