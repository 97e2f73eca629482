name: read_cleaning
description: Check and clean sequencing reads
categories:
  - Fastq Manipulation
