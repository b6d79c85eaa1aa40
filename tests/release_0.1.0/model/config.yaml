# Written by `hansieve train`.
format: 1
extends: sieves
model: .
