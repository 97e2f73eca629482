SETTINGS = {
    "compare_results": {"columns": "Project", "value": "ID"},
}
