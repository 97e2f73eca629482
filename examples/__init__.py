"""Example processes. Their data is made up."""

from pathlib import Path

FOLDER = Path(__file__).parent
# File, title and a line about each, for the start page.
EXAMPLES = (
    (
        "task-similarity.portwire",
        "Task similarity",
        "Do project tasks with equal cells share a solution? A published study, step by step.",
    ),
    (
        "task-similarity-text.portwire",
        "Task similarity by text",
        "The same question, answered from the tasks' words with TF-IDF and cosine.",
    ),
    (
        "common-words.portwire",
        "Common words",
        "From a column of text to a word list, a bar chart and a word cloud.",
    ),
)
