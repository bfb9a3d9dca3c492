"""One module a suite, each with a `main(arguments)` that prints its tables."""
