name: expression
description: Count reads and compare expression
categories:
  - Transcriptomics
