"""The Python API, which `hardwon` re-exports."""
