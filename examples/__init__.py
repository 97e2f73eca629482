"""Example processes. Their data is made up."""

from pathlib import Path

FOLDER = Path(__file__).parent
# File, title and a line about each, for the start page. The first three get a picture.
EXAMPLES = (
    (
        "task-similarity.portwire",
        "Task similarity",
        "Do project tasks with equal cells share a solution? A published study, step by step.",
    ),
    (
        "text-classifier.portwire",
        "Text classifier",
        "Learn categories from words, test that without leaks, and see which words decide.",
    ),
    (
        "common-words.portwire",
        "Common words",
        "From a column of text to a word list, a bar chart and a word cloud.",
    ),
    (
        "task-similarity-text.portwire",
        "Task similarity by text",
        "The study's question, answered from the tasks' words with TF-IDF and cosine.",
    ),
    (
        "kernel-comparison.portwire",
        "Kernel comparison",
        "Loops, a search for parameters and a table for a paper. A published study.",
    ),
    ("better-recipes.portwire", "Better recipes", "Two recipes that beat the kernel study's."),
    ("cora-files.portwire", "Raw files, joined", "Three layouts of text lines become one table."),
)
