"""The scripts that are written without spaces between words."""

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
"""A class that the regex module and Arrow both understand."""
