"""The speed and memory figures of docs/results/performance.md."""
