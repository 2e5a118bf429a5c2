"""Running Tickwood: the command line, settings, logs, metrics and benchmarks."""
