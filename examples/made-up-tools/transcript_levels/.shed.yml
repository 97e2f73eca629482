name: transcript_levels
description: Estimate transcript abundance
categories:
  - Transcriptomics
