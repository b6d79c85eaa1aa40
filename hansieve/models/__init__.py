"""Running the networks and scorers."""

import os

# ONNX Runtime reads this as it loads. It would otherwise start a thread that reports its use to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
