name: short_aligner
description: Align short reads
categories:
  - Next Gen Mappers
