"""The expression language of Generate Attributes and Filter Examples."""
