name: table_tools
description: Work on tables
categories:
  - Text Manipulation
