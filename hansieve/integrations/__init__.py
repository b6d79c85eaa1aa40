"""hansieve inside other libraries' pipelines. Each module needs its extra; importing this one needs none."""
