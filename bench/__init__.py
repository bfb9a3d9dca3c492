"""Benchmarks of bitplan against its peers. `bench/run` sets them up and runs them."""
