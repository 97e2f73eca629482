"""Scripts."""

from portwire.rapidminer.entry import Entry, Take

ENTRIES = (
    Entry(
        "python_scripting:execute_python",
        "execute_python",
        {"script": Take(), "script_file": Take(), "use_macros": Take(False)},
        harmless=[
            *("use_default_python", "package_manager", "conda_environment", "venvw_environment"),
            *("python_binary", "notebook_cell_tag_filter"),
        ],
        remark="It runs in Portwire's own Python, once you trust it. Only tables go in and out, "
        "notebooks do not run, and a macro in the script is a value, never code.",
    ),
)
