name: join_tables
description: Join tables
categories:
  - Text Manipulation
