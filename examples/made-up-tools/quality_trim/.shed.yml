name: quality_trim
description: Trim reads by quality
categories:
  - Fastq Manipulation
