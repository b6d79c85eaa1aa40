format: 1
extends: sieves
