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
        "topics.portwire",
        "Topics",
        "What are these answers about? Browse the topics, name them and chart them.",
    ),
    ("common-words.portwire", "Common words", "A word list, a bar chart and a word cloud."),
    ("survey.portwire", "Survey", "Topics and sentiment of open answers, by group."),
    ("keywords.portwire", "Keywords", "Each article's most telling words. A published study."),
    ("find-duplicates.portwire", "Find duplicates", "Each row's nearest, and groups of them."),
    (
        "find-duplicates-by-meaning.portwire",
        "Find duplicates by meaning",
        "Needs the extra embeddings, and downloads a model of 90 MB.",
    ),
    (
        "task-similarity-text.portwire",
        "Task similarity by text",
        "The task study's question, answered with TF-IDF and cosine.",
    ),
    ("similar-tools.portwire", "Similar tools", "Three similarities, joined. A published study."),
    ("similar-tools-doc2vec.portwire", "Similar tools by doc2vec", "Needs the extra doc2vec."),
    ("tag-exploration.portwire", "Explore tags", "Which tags are there, and how many are enough?"),
    ("question-tagging.portwire", "Question tagging", "Learn and test several tags a question."),
    ("question-tagging-study.portwire", "The tagging study", "A published study, to the letter."),
    ("tag-new-questions.portwire", "Tag new questions", "Store a tagger, and apply it to a file."),
    (
        "kernel-comparison.portwire",
        "Kernel comparison",
        "Loops, a search for parameters and a table for a paper. A published study.",
    ),
    ("better-recipes.portwire", "Better recipes", "Two recipes that beat the kernel study's."),
    ("cora-files.portwire", "Raw files, joined", "Three layouts of text lines become one table."),
)
RUN_ONLY_WHEN_ASKED = frozenset(
    {"find-duplicates-by-meaning", "tag-new-questions", "kernel-comparison", "better-recipes"}
)
"""They download, write or take a while."""
