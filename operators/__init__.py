"""The operator contract, and one package of operators for each palette group."""
